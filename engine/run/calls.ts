import type { AutomaticSpec, Call, InlineCall } from '../contract.js';
import { BpmnError } from '../handler-errors.js';
import type { Variables } from '../json.js';
import type { Token } from '../state.js';
import { AnswerNeeded } from './answers.js';
import type { TokenEnvironment } from './environment.js';
import type { Run } from './run.js';
import { findCatcher } from './throwing.js';

export type CallParts = Pick<InlineCall, 'callId' | 'spec' | 'arguments' | 'fields'>;

/** Gives the data that an inline handler returned, or throws its BPMN error. */
export function callHandler({ run, token, occasion }: TokenEnvironment, parts: CallParts): Variables {
  const answer = run.answers.take();
  run.log(token, answer?.log);
  if (answer?.error) throw new BpmnError(answer.error.code, answer.error.message, answer.variables);
  if (answer) return answer.variables;

  const origin = run.origin ?? token;
  const retry = parts.spec.retry ?? run.elementOf(origin).retry?.(run.environmentOf(token));
  const call: InlineCall = {
    ...callAt(run, token, parts.spec),
    ...run.placeOf(token),
    ...parts,
    callId: run.answers.nextCallId(parts.callId),
    calledAt: run.now,
    ...(retry && { spec: { ...parts.spec, retry } }),
    ...(occasion && { event: occasion.eventName }),
    catches: (code) => findCatcher(run, token, { kind: 'error', code }) !== undefined,
    progress: () => run.result(),
  };
  throw new AnswerNeeded(call, run.elementOf(token).name);
}

export function callAt(run: Run, token: Token, spec: AutomaticSpec): Call {
  const compensation = run.tokens.lineOf(token).find((scope) => run.elementOf(scope).type === 'compensation');
  const undoes = compensation && {
    elementId: run.elementOf(compensation).id,
    variables: compensation.result ?? compensation.variables ?? {},
  };
  const variables = run.data.seenBy(token);
  return { elementId: run.elementOf(token).id, spec, variables, arguments: [], fields: {}, ...(undoes && { undoes }) };
}

/** Stores what a task, a message or a called process gave. */
export function storeResult(run: Run, token: Token, result: Variables): void {
  const element = run.elementOf(token);
  if (element.keepsResultLocal) run.data.assignLocal(token.id, result);
  else run.data.assign(token, result);
  if (element.compensation?.handler) run.tokens.update(token.id, { result });
}
