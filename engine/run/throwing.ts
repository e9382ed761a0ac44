import type { BpmnErrorData, Failure } from '../contract.js';
import { behaviourOf, type Element } from '../elements/index.js';
import { StretchFailed } from '../failure.js';
import type { Variables } from '../json.js';
import { type Catcher, catcherAmong } from '../model/model.js';
import { ROOT_ID, type Thrown, type Token } from '../state.js';
import type { Run } from './run.js';
import { deliver } from './subscriptions.js';

export interface Catch {
  readonly catcher: Catcher;
  /** The token that the catcher is attached to. */
  readonly host: Token;
}

export const thrownError = ({ code, message, variables }: BpmnErrorData & { variables: Variables }): Thrown => ({
  kind: 'error',
  code,
  variables,
  ...(message && { message }),
});

/** The nearest catcher from the token outwards, through call activities too. */
export function findCatcher(run: Run, from: Token, thrown: Thrown): Catch | undefined {
  let inner: Token | undefined;
  for (const host of run.tokens.lineOf(from)) {
    const cameFrom = inner?.elementKey;
    // An event subprocess catches only what is thrown inside its scope, and not what it throws itself.
    const eligible = run
      .elementOf(host)
      .catchers.filter(({ type, parent }) => type !== 'startEvent' || (inner && parent?.key !== cameFrom));
    // A listener on a flow throws after its token has ended.
    const catcher = run.tokens.find(host.id) && catcherAmong(eligible, thrown);
    if (catcher) return { catcher, host };
    inner = host;
  }
  return undefined;
}

/** An escalation that nothing catches passes. Anything else fails the stretch. */
export function throwFrom(run: Run, thrower: Token, thrown: Thrown): void {
  const found = findCatcher(run, thrower, thrown);
  if (!found && thrown.kind !== 'escalation') throw new StretchFailed(notCaught(run.elementOf(thrower).id, thrown));

  const reached = run.tokens.lineOf(thrower).filter(({ id }) => id >= (found?.host.id ?? ROOT_ID));
  for (const called of reached.filter(({ call }) => call)) {
    const caller = run.tokens.get(called.scopeId);
    const element = run.elementOf(caller);
    behaviourOf(element).passedThrough?.(element, caller, run, called, thrown);
  }
  if (found) deliver(run, found.host, found.catcher as Element, dataOf(found.catcher, thrown));
}

function dataOf({ event }: Catcher, { code = '', message }: Thrown): Variables {
  if (event.kind !== 'error' && event.kind !== 'escalation') return {};
  return {
    ...(event.codeVariable && { [event.codeVariable]: code }),
    ...(event.messageVariable && { [event.messageVariable]: message ?? null }),
  };
}

export function notCaught(elementId: string, { kind, code = '' }: Thrown): Failure {
  if (kind === 'cancel') {
    return {
      code: 'CANCEL_NOT_CAUGHT',
      message: `"${elementId}" cancels a transaction that has no cancel boundary event.`,
      fix: 'Cancel the case. For future cases, attach a cancel boundary event to the transaction.',
    };
  }
  return {
    code: kind === 'error' ? 'ERROR_NOT_CAUGHT' : 'ESCALATION_NOT_CAUGHT',
    message: `"${elementId}" threw the ${kind === 'error' ? 'BPMN error' : kind} "${code.slice(0, 255)}", which nothing catches.`,
    fix: `Use a code that the model catches, or correct the dossier so that the case takes another way. For future cases, add an ${kind} boundary event or event subprocess.`,
  };
}
