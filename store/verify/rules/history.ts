import { type Exhibit, stepsOf } from '../exhibits.js';
import type { Tally } from '../verdict.js';

export function checkNumbers({ id, sequence, entries }: Exhibit, tally: Tally): void {
  tally.count('event-numbers', entries.length);
  const gap = entries.findIndex((entry, index) => entry.sequence !== index + 1);
  if (gap >= 0) tally.report('event-numbers', id, `Event ${gap + 1} is missing.`);
  else if (entries.length !== sequence)
    tally.report('event-numbers', id, `It has counted ${sequence} events, and its history has ${entries.length}.`);
}

export function checkCommandsEndedOnce({ id, entries }: Exhibit, tally: Tally): void {
  const endedIn = new Map<string, number>();
  for (const { sequence, commands } of entries) {
    for (const command of commands ?? []) {
      const first = endedIn.get(command);
      if (first) tally.report('applied-once', id, `Command ${command} ran in event ${first} and again in ${sequence}.`);
      else endedIn.set(command, sequence);
    }
  }
  tally.count('applied-once', endedIn.size);
}

/** Once retention has pruned a message, its sender may use its id again. So only the one whose row is there is judged. */
export function checkMessagesTakenOnce({ id, entries, messages, isArchived }: Exhibit, tally: Tally): void {
  const takings = new Map(messages.map((message) => [message.id, [] as Exhibit['entries']]));
  for (const entry of entries) for (const messageId of entry.messages ?? []) takings.get(messageId)?.push(entry);

  for (const { id: messageId, status, reason, receivedAt } of messages) {
    const all = takings.get(messageId) ?? [];
    const [first, again] = all.filter(({ at }) => at >= receivedAt);
    if (first && again) {
      const detail = `Message ${messageId} was taken in event ${first.sequence} and again in ${again.sequence}.`;
      tally.report('applied-once', id, detail);
    }
    // An erasure puts messages under the case that it never had.
    if (status !== 'delivered' || reason || isArchived) continue;
    tally.count('nothing-lost');
    if (all.length === 0)
      tally.report('nothing-lost', id, `Message ${messageId} counts as delivered, and the history does not have it.`);
  }
}

const endings = new Set(['TaskCompleted', 'TaskErrored', 'TaskExpired', 'TaskCancelled']);

export function checkTasksEndedOnce(exhibit: Exhibit, tally: Tally): void {
  if (exhibit.isErased) return;
  const told = new Map<string | undefined, number>();
  for (const { type, taskId } of stepsOf(exhibit)) if (endings.has(type)) told.set(taskId, (told.get(taskId) ?? 0) + 1);
  tally.count('applied-once', exhibit.tasks.length);
  for (const { id, status, endedAt } of exhibit.tasks) {
    const times = told.get(id) ?? 0;
    if (times === (endedAt ? 1 : 0)) continue;
    const check = times === 0 ? 'nothing-lost' : 'applied-once';
    tally.report(check, exhibit.id, `Task ${id} is ${status}, and the history tells of its end ${times} times.`);
  }
}

/** An attempt ends once, after those before it, and only a task's last attempt completes it. */
export function checkAttempts(exhibit: Exhibit, tally: Tally): void {
  const lastOf = new Map<string | undefined, number>(exhibit.tasks.map(({ id, attempt }) => [id, attempt]));
  const ended = new Map<string | undefined, number>();
  for (const { type, taskId, sequence, evidence: { attempt } = {} } of stepsOf(exhibit)) {
    if (attempt === undefined) continue;
    tally.count('attempts');
    const [earlier, last] = [ended.get(taskId) ?? 0, lastOf.get(taskId) ?? attempt];
    const taken = `Event ${sequence} took the outcome of attempt ${attempt} of task ${taskId}`;
    if (attempt <= earlier) tally.report('attempts', exhibit.id, `${taken}, after attempt ${earlier} had ended.`);
    else if ((type === 'TaskCompleted' || type === 'TaskErrored') && attempt !== last)
      tally.report('attempts', exhibit.id, `${taken}, whose latest is ${last}.`);
    ended.set(taskId, Math.max(attempt, earlier));
  }
}

/** `lastStarts` has, for each timer start event, the due time of the latest case that it has started. */
export function checkTimers(exhibit: Exhibit, tally: Tally, lastStarts: Map<string, number>): void {
  const firings = new Map<string, number>();
  for (const { type, sequence, at, elementId, evidence: { timer, dueAt } = {} } of stepsOf(exhibit)) {
    if (dueAt === undefined) continue;
    tally.count('timers');
    const [seen, key] = type === 'CaseStarted' ? [lastStarts, `${exhibit.type} ${timer}`] : [firings, `${timer}`];
    const fired = `Timer "${elementId ?? timer}" fired in event ${sequence}`;
    if (at < dueAt) tally.report('timers', exhibit.id, `${fired}, ${dueAt - at} ms early.`);
    if (seen.get(key) === dueAt) tally.report('timers', exhibit.id, `${fired} for the second time.`);
    seen.set(key, dueAt);
  }
}
