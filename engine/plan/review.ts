import type { Failure } from '../contract.js';
import { StretchFailed } from '../failure.js';
import type { Item } from '../model/plan-rules.js';
import { interrupt, othersIn } from '../run/cancel.js';
import type { Run } from '../run/run.js';
import type { Token } from '../state.js';
import { type Judge, Standing } from './standing.js';
import { updateProgress } from './watch.js';

/** Two tasks that re-arm each other would keep the workers busy for ever, and no step would be long. */
const MAX_UNPROMPTED_REPEATS = 100;

/** The move of a token that is `reviewing`: it brings what is under way in a phase into line with the dossier. */
export function review(run: Run, token: Token): void {
  run.tokens.remove(token.id);
  const scope = run.tokens.get(token.scopeId);
  const judge: Judge = ({ holds }, at) => holds(run.environmentOf(at));
  let standing = new Standing(run, scope, judge);
  for (const act of [noteEndedRuns, withdrawLapsed, rearm, checkCompletion, startDue, closeIfFree]) {
    const { changeCount } = run.tokens;
    act(standing);
    if (run.tokens.changeCount !== changeCount) standing = new Standing(run, scope, judge);
  }
}

function noteEndedRuns(standing: Standing): void {
  const { run, scope, rules, progress, running } = standing;
  const withPaths = running.size > 0 ? standing.itemsWithPaths() : running;
  const over = rules.items.filter(({ id }) => running.has(id) && !withPaths.has(id));
  if (over.length === 0) return;
  const selected = progress.selected?.slice();
  for (const { id, asItem } of over) if (asItem.repeats === 'never') selected?.splice(selected.indexOf(id), 1);
  updateProgress(run, scope, {
    running: without(progress.running, over),
    ended: [...without(progress.ended, over), ...idsOf(over)],
    ...(selected && { selected }),
  });
}

function withdrawLapsed(standing: Standing): void {
  const { run, scope, rules, progress, running } = standing;
  const lapsed: Item[] = [];
  for (const item of rules.items) {
    const token = item.asItem.precondition && running.has(item.id) && standing.tokenAt(item);
    if (!token || standing.holds(item.asItem.precondition) || standing.isInUse(token)) continue;
    interrupt(run, [token]);
    lapsed.push(item);
  }
  if (lapsed.length > 0) updateProgress(run, scope, { running: without(progress.running, lapsed) });
}

function rearm(standing: Standing): void {
  const { run, scope, rules, progress } = standing;
  const armed = rules.items.filter((item) => standing.isSpent(item) && !standing.conditionsHold(item));
  if (armed.length > 0) updateProgress(run, scope, { spent: without(progress.spent, armed) });
}

/** BPMN checks it when a path ends. With no path left to end, the phase would be stuck, so a change counts too. */
function checkCompletion(standing: Standing): void {
  const { run, scope, rules, progress, paths } = standing;
  if (rules.exit?.kind !== 'completionCondition' || progress.isComplete || !progress.lastEnd) return;
  if (progress.lastEnd === 'checked' && paths.length > 0) return;
  updateProgress(run, scope, { lastEnd: 'checked', isComplete: standing.holds(rules.exit) });
}

function startDue(standing: Standing): void {
  const { run, scope, rules, progress, running, ended } = standing;
  if (rules.items.length === 0 || (rules.isSequential && running.size > 0) || standing.isLeaving()) return;
  const ready = rules.items.filter(
    (item) =>
      !running.has(item.id) && standing.hasRunsLeft(item) && !standing.isSpent(item) && standing.conditionsHold(item),
  );
  const due = rules.isSequential ? longestWaiting(ready, progress.ended) : ready;
  if (due.length === 0) return;

  const spent = due.filter(({ asItem }) => asItem.repeats === 'whenRearmed');
  const repeated = spent.find(({ id }) => ended.has(id));
  const repeats = (progress.repeats ?? 0) + (repeated ? 1 : 0);
  if (repeated && repeats > MAX_UNPROMPTED_REPEATS) throw new StretchFailed(endlessRepeats(repeated.id));
  updateProgress(run, scope, {
    running: [...progress.running, ...idsOf(due)],
    spent: [...progress.spent, ...idsOf(spent)],
    ...(repeated && { repeats }),
  });
  // Each in a stretch of its own, so that one that fails or needs a worker does not hold up the others.
  for (const { asItem } of due) {
    const token = run.tokens.create(asItem.entryKey, scope);
    run.stopAtSavePoint(token, 'entering', run.elementOf(token).before);
  }
}

function closeIfFree(standing: Standing): void {
  const { run, scope } = standing;
  if (!standing.hindrances().next().done) return;
  interrupt(run, othersIn(run, scope));
  run.stopAtSavePoint(scope, 'completing');
}

/** The first that has not run yet, else the one that ran longest ago. So a repeatable one cannot starve the rest. */
function longestWaiting(items: Item[], ended: readonly string[]): Item[] {
  const turns = new Map(ended.map((id, turn) => [id, turn]));
  return items.toSorted((left, right) => (turns.get(left.id) ?? -1) - (turns.get(right.id) ?? -1)).slice(0, 1);
}

const idsOf = (items: readonly Item[]): string[] => items.map(({ id }) => id);

function without(ids: readonly string[], items: readonly Item[]): string[] {
  const dropped = new Set(idsOf(items));
  return ids.filter((id) => !dropped.has(id));
}

const endlessRepeats = (id: string): Failure => ({
  code: 'ENDLESS_LOOP',
  message: `Automatic work was repeated ${MAX_UNPROMPTED_REPEATS} times with no person or event in between, and was stopped at "${id}".`,
  fix: "Correct the dossier and retry. For future cases, see that repeatable tasks do not make each other's conditions true in turn.",
});
