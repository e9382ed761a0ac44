import type { TokenId } from '../contract.js';
import { StretchFailed } from '../failure.js';
import { isBpmnError } from '../handler-errors.js';
import type { Finding } from '../model/findings.js';
import type { FlowNode } from '../model/model.js';
import { itemsLeadingTo } from '../model/paths.js';
import { isWatching, openPhase, requestReview, updateProgress } from '../plan/watch.js';
import { AnswerNeeded } from '../run/answers.js';
import { prepare } from '../run/move.js';
import type { Run } from '../run/run.js';
import { isOnPath, type Token } from '../state.js';
import { collectsOutputs, isPlainStep } from './kinds.js';
import { cannotBeSetUp } from './obstacles.js';

/** Whether the scope can be put around a token. A multi-instance or an event subprocess needs more than a place. */
export const canBeOpened = (scope: FlowNode): boolean =>
  scope.starts !== undefined &&
  isPlainStep(scope) &&
  scope.parent?.type !== 'multiInstanceBody' &&
  !collectsOutputs(scope) &&
  (scope.asItem?.entryKey ?? scope.key) === scope.key;

/** Begins a scope in its middle: it gets its inputs and listens for its events, but no listener or start event runs. */
export function openScope(run: Run, token: Token): Finding[] {
  const element = run.elementOf(token);
  run.report('ElementEntered', token, element);
  run.wait(token, 'children');
  return setUp(element.id, () => {
    prepare(run, token, element);
    beginPhase(run, token);
  });
}

export function beginPhase(run: Run, scope: Token): void {
  const { asPhase } = run.elementOf(scope);
  if (asPhase) openPhase(run, scope, asPhase.selection?.ids(run.environmentOf(scope)));
}

/** Makes a phase's progress agree with the paths that are in it now, and has it reviewed. */
export function alignPhase(run: Run, phase: Token, firstNewId: TokenId): void {
  if (!phase.progress || !isWatching(run.tokens.all, phase)) return;
  const running = new Set(phase.progress.running);
  let { selected } = phase.progress;
  for (const path of run.tokens.childrenOf(phase).filter(isOnPath)) {
    const element = run.elementOf(path);
    // What has followed from an item may outlive its run.
    if (!element.asItem && Math.max(path.id, phase.progress.watchId) < firstNewId) continue;
    const items = itemsLeadingTo(element.type === 'itemRun' ? element.item : element);
    if (!items[0] || items.some((item) => running.has(item.id))) continue;
    running.add(items[0].id);
    if (selected && !selected.includes(items[0].id)) selected = [...selected, items[0].id];
  }
  updateProgress(run, phase, { running: [...running], ...(selected && { selected }) });
  requestReview(run, phase);
}

/** What would be an incident in a stretch is an obstacle here, since an operator's change is made wholly or not at all. */
export function setUp(elementId: string, evaluate: () => void): Finding[] {
  try {
    evaluate();
    return [];
  } catch (stop) {
    if (stop instanceof StretchFailed) return [cannotBeSetUp(elementId, stop.failure.message)];
    if (isBpmnError(stop)) return [cannotBeSetUp(elementId, `It threw the BPMN error "${stop.code}".`)];
    if (stop instanceof AnswerNeeded) return [cannotBeSetUp(elementId, 'It calls a handler.')];
    throw stop;
  }
}
