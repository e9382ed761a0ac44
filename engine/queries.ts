import type {
  AutomaticSpec,
  Awaited,
  BpmnErrorData,
  Call,
  CaseState,
  StepContext,
  Subscription,
  TokenId,
} from './contract.js';
import { errorByRule } from './elements/automatic-task.js';
import { StretchFailed } from './failure.js';
import type { Variables } from './json.js';
import type { Model } from './model/model.js';
import { idInKey } from './model/nodes.js';
import { callAt } from './run/calls.js';
import { Data } from './run/data.js';
import { Run } from './run/run.js';
import { findCatcher } from './run/throwing.js';
import { Tokens } from './run/tokens.js';
import type { Thrown } from './state.js';

/** The timers, messages and signals that the case waits for, oldest first. */
export function subscriptionsOf({ process }: Pick<CaseState, 'process'>): Subscription[] {
  const subscriptions: Subscription[] = [];
  for (const { id, elementKey, modelKey, scopeId, expected } of process.tokens) {
    if (!expected?.trigger) continue;

    subscriptions.push({
      tokenId: id,
      elementId: idInKey(elementKey),
      ...(modelKey !== undefined && { modelKey }),
      trigger: expected.trigger,
      ...(expected.effect && { attachedTo: scopeId }),
      ...(expected.effect === 'accompanies' && { repeats: true }),
    });
  }
  return subscriptions;
}

export const awaitedBy = (state: Pick<CaseState, 'process'>): Awaited[] =>
  subscriptionsOf(state).map(({ elementId, trigger }) =>
    trigger.kind === 'timer'
      ? { elementId, kind: 'timer', dueAt: new Date(trigger.dueAt) }
      : { elementId, kind: trigger.kind, name: trigger.name, correlationKey: trigger.key ?? null },
  );

/** What the task at this token sees: the dossier, overlaid by the variables of each scope from the outside in. */
export function variablesOf({ dossier, process }: CaseState, tokenId: TokenId): Variables {
  const tokens = new Tokens(process);
  const token = tokens.find(tokenId);
  return token ? new Data(tokens, dossier).seenBy(token) : dossier;
}

/** An open task: which case it is in, and at which token. */
export interface TaskAt {
  readonly model: Model;
  readonly state: CaseState;
  readonly context: StepContext;
  readonly tokenId: TokenId;
}

/** What the handler of a queued task is called with. */
export function callOf({ model, state, context, tokenId }: TaskAt, spec: AutomaticSpec): Call {
  const run = new Run(model, state, context);
  return callAt(run, run.tokens.get(tokenId), spec);
}

/** Whether the model catches this if the task throws it. For an inline task, ask its call. */
export function catches({ model, state, context, tokenId }: TaskAt, thrown: Thrown): boolean {
  const run = new Run(model, state, context);
  const token = run.tokens.find(tokenId);
  return token?.phase === 'task' && findCatcher(run, token, thrown) !== undefined;
}

/** The BPMN error that the model makes of a queued task's failure, if it catches it too. */
export function errorForFailure(
  { model, state, context, tokenId }: TaskAt,
  message: string,
  details = message,
): BpmnErrorData | undefined {
  const run = new Run(model, state, context);
  const token = run.tokens.get(tokenId);
  const task = run.elementOf(token);
  try {
    const error = token.phase === 'task' && 'errorRules' in task && errorByRule(task, token, run, message, details);
    return error && findCatcher(run, token, error)
      ? { code: error.code ?? '', message: error.message ?? message }
      : undefined;
  } catch (error) {
    // A rule that was written for results may read what only a result sets. The failure then stays a failure.
    if (error instanceof StretchFailed) return undefined;
    throw error;
  }
}

/** Whether the task has a compensation handler, and whether it has listeners that `ChangeTask` would tell. */
export function traitsOf({ model, state, context, tokenId }: TaskAt): {
  isCompensable: boolean;
  hasListeners: boolean;
} {
  const run = new Run(model, state, context);
  const token = run.tokens.get(tokenId);
  return { isCompensable: !!run.elementOf(token).compensation?.handler, hasListeners: token.task !== undefined };
}

/** The catalog keys of the called processes that are under way. */
export const modelKeysIn = ({ process }: CaseState): Set<string> =>
  new Set(process.tokens.flatMap(({ call, modelKey }) => (call && modelKey) || []));
