import type { Standing } from '../evidence.js';
import { type Exhibit, liveTasksIn, type ShownTask, stepsOf } from '../exhibits.js';
import type { Tally } from '../verdict.js';

/** A task's time with the lock, by the numbers of the case's events. Clocks cannot order two transactions; these do. */
interface Turn {
  taskId: string;
  after: number;
  until: number;
}

export function checkLock(exhibit: Exhibit, tally: Tally): void {
  if (exhibit.isErased) return;
  const standings = new Map<string | undefined, Standing>();
  const unlocks: number[] = [];
  const turns: Turn[] = [];
  for (const { type, taskId, sequence, evidence: { standing, after } = {} } of stepsOf(exhibit)) {
    if (standing) standings.set(taskId, standing);
    if (type === 'CaseUnlocked') unlocks.push(sequence);
    if (taskId && after !== undefined) turns.push({ taskId, after, until: sequence });
  }
  for (const task of liveTasksIn(exhibit)) {
    const fault = faultInHold(task);
    if (fault) tally.report('case-lock', exhibit.id, `Task ${task.id} ${fault}.`);
    // One that keeps the lock between attempts is known to have it only now.
    const after = (task.startedAt && task.startedAfter) ?? exhibit.sequence;
    if (task.lockedAt) turns.push({ taskId: task.id, after, until: Number.POSITIVE_INFINITY });
  }
  tally.count('case-lock', turns.length);

  let holders: Turn[] = [];
  for (const turn of turns.sort((one, other) => one.after - other.after)) {
    const wasUnlocked = ({ after, until }: Turn) =>
      Number.isFinite(until) && unlocks.some((sequence) => after <= sequence && sequence <= turn.after);
    holders = holders.filter((holder) => holder.until > turn.after && !wasUnlocked(holder));
    const rival = holders.find(({ taskId }) => !mayShare(standings.get(taskId), standings.get(turn.taskId)));
    if (rival && turn.until > turn.after) {
      const detail = `Tasks ${rival.taskId} and ${turn.taskId} both had the lock after event ${turn.after}.`;
      tally.report('case-lock', exhibit.id, detail);
    }
    holders.push(turn);
  }
}

/** Instances of one multi-instance may, but not two tasks inside the same instance. */
function mayShare(one: Standing = [], other: Standing = []): boolean {
  if (typeof one === 'string' || typeof other === 'string') return true;
  return one.some(([body, instance], depth) => other[depth]?.[0] === body && other[depth][1] !== instance);
}

function faultInHold({ status, spec, lockedAt, wakeAt, attempt }: ShownTask): string | undefined {
  if (!lockedAt) return status === 'started' && spec.lock !== 'none' ? 'is at work without the lock' : undefined;
  const isIdle = status === 'open' && (spec.kind === 'user' || (!wakeAt && attempt === 0));
  return isIdle || spec.lock === 'none' ? 'has the lock, and nothing will release it' : undefined;
}
