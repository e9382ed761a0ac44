import { isMove, type Token, type TokenId } from '../../../engine/index.js';
import type { ParkedRow } from '../../lock/parked-rows.js';
import { isHeld } from '../../tasks/held-tasks.js';
import { type Exhibit, keptActionsIn, liveTasksIn, stepsOf } from '../exhibits.js';
import type { Tally } from '../verdict.js';

/** A scheduler that works is never this late. */
const overdueMs = 60_000;

/** Matches a case's tokens with the rows that will move them. What must come by a topic is for `under-way.ts`. */
export function checkWaits(exhibit: Exhibit, tally: Tally, atRest: boolean): void {
  tally.count('no-case-stuck');
  const faults =
    exhibit.status === 'active'
      ? [...tokenFaults(exhibit), ...taskFaults(exhibit), ...parkingFaults(exhibit), ...(atRest ? stalls(exhibit) : [])]
      : leftovers(exhibit);
  for (const fault of faults) tally.report('no-case-stuck', exhibit.id, fault);
}

function* tokenFaults(exhibit: Exhibit): Generator<string> {
  const { tokens, timers, subscriptions, messages } = exhibit;
  const tokensOf = (rows: { tokenId: TokenId }[]) => new Set(rows.map(({ tokenId }) => tokenId));
  const [withTask, subscribed] = [tokensOf(liveTasksIn(exhibit)), tokensOf(subscriptions)];
  const kept = tokensOf(keptActionsIn(exhibit).filter((action) => 'tokenId' in action));
  const dueAts = new Map(timers.map(({ tokenId, dueAt }) => [tokenId, dueAt.getTime()]));
  const discarded = new Set(stepsOf(exhibit).map((step) => step.type === 'CommandDiscarded' && step.evidence?.timer));
  const scopes = new Set(tokens.map(({ scopeId }) => scopeId));

  function lackOf({ id, phase, isDeferred, expected: { trigger } = {} }: Token): string | false {
    if (isMove(phase)) return !isDeferred && !withTask.has(id) && !kept.has(id) && 'command, task or incident';
    if (phase === 'task') return !withTask.has(id) && 'task';
    if (phase === 'event' || phase === 'children') return !scopes.has(id) && 'event or path to wait for';
    if (trigger?.kind !== 'timer') return trigger !== undefined && !subscribed.has(id) && 'subscription';
    return dueAts.get(id) !== trigger.dueAt && !kept.has(id) && !discarded.has(id) && 'timer for its due time';
  }
  if (tokens.length === 0) yield 'It is active, and has no token.';
  for (const token of tokens) {
    const lack = lackOf(token);
    if (lack) yield `Its token at "${token.elementKey}" has no ${lack}.`;
  }

  const ids = new Set(tokens.map(({ id }) => id));
  for (const [kind, owners] of Object.entries({ task: withTask, timer: tokensOf(timers), subscription: subscribed }))
    for (const id of owners) if (!ids.has(id)) yield `It has a ${kind} for token ${id}, which is gone.`;

  const passedOver = subscriptions.find((each) => each.passedOver)?.passedOver;
  if (passedOver && !messages.some(({ status }) => status === 'routed'))
    yield `It waits for message ${passedOver}, which lies in the buffer.`;
}

function* taskFaults(exhibit: Exhibit): Generator<string> {
  const withIncident = new Set(exhibit.incidents.map(({ taskId }) => taskId));
  const queued = new Set(
    exhibit.parked.map(({ command: { action } }) => action.type === 'ResumeTask' && action.taskId),
  );
  for (const { id, status, wakeAt } of liveTasksIn(exhibit)) {
    if (['started', 'retrying', 'awaiting'].includes(status) && !wakeAt) yield `Task ${id} is ${status} for ever.`;
    if (status === 'failed' && !withIncident.has(id)) yield `Task ${id} has failed, and has no incident.`;
    if (status === 'waiting' && !queued.has(id)) yield `Task ${id} waits, and has no place in the queue.`;
  }
}

function* parkingFaults(exhibit: Exhibit): Generator<string> {
  const tasks = liveTasksIn(exhibit);
  const isLocked = tasks.some((task) => task.lockedAt || isHeld(task) || task.status === 'started');
  const stands: Record<ParkedRow['reason'], (entry: ParkedRow) => unknown> = {
    CASE_LOCKED: () => isLocked,
    BEHIND_INCIDENT: () => exhibit.incidents.length > 0,
    BEHIND_COMPENSATION: () => tasks.length > 1,
    BEHIND_MESSAGE: () => false,
    CASE_PAUSED: () => exhibit.pausedBy,
    CASE_TYPE_PAUSED: ({ pauseId }) => pauseId,
    TASK_TYPE_PAUSED: ({ pauseId }) => pauseId,
    NOT_AWAITED: ({ wakeAt }) => wakeAt,
  };
  // A transaction that runs out of time leaves a parked message, and all behind it, to the next.
  if (exhibit.parked.some(({ command }) => command.action.type === 'TakeMessage')) return;
  for (const entry of exhibit.parked) {
    if (!stands[entry.reason](entry)) yield `Command ${entry.command.id} is parked as ${entry.reason}, behind nothing.`;
  }
}

/** What would pass by itself in a system that runs. */
function* stalls(exhibit: Exhibit): Generator<string> {
  const { tokens, timers, tasks, parked, incidents, now } = exhibit;
  const times = [...timers.map(({ dueAt }) => dueAt), ...[...tasks, ...parked].map(({ wakeAt }) => wakeAt)];
  const overdue = times.find((time) => time && now.getTime() - time.getTime() > overdueMs);
  if (overdue) yield `It was to be woken at ${overdue.toISOString()}. Does a process have the role "processor"?`;
  const join = tokens.find(({ phase }) => phase === 'join');
  if (join && incidents.length === 0 && tokens.every(({ phase }) => phase === 'join' || phase === 'children'))
    yield `It waits at the gateway "${join.elementKey}" for a path that cannot come. The model is at fault.`;
}

function leftovers(exhibit: Exhibit): string[] {
  const { status, incidents, parked, timers, subscriptions } = exhibit;
  // An incident about late work or about archiving outlives its case, and keeps no command.
  const keeping = incidents.filter(({ command }) => command);
  const rows = {
    task: liveTasksIn(exhibit),
    command: [...parked, ...keeping],
    timer: timers,
    subscription: subscriptions,
  };
  return Object.entries(rows).flatMap(([kind, left]) =>
    left.length > 0 ? `It is ${status}, and still has a ${kind}.` : [],
  );
}
