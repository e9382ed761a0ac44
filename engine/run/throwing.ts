import type { Element } from '../elements/index.js';
import { StretchFailed } from '../failure.js';
import type { Variables } from '../json.js';
import { catcherAmong } from '../model/catching.js';
import type { Catcher } from '../model/model.js';
import type { Thrown, Token } from '../state.js';
import { storableText } from '../storable.js';
import type { Run } from './run.js';
import { deliver } from './subscriptions.js';
import { notCaught } from './thrown.js';

export interface Catch {
  readonly catcher: Catcher;
  /** The token that the catcher is attached to. */
  readonly host: Token;
}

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

  const line = run.tokens.lineOf(thrower);
  const reached = found ? line.slice(0, line.findIndex(({ id }) => id === found.host.id) + 1) : line;
  for (const called of reached.filter(({ call }) => call)) {
    const caller = run.tokens.get(called.scopeId);
    const element = run.elementOf(caller);
    run.behaviourOf(element).passedThrough?.(element, caller, run, called, thrown);
  }
  if (found) deliver(run, found.host, found.catcher as Element, dataOf(found.catcher, thrown));
}

function dataOf({ event }: Catcher, { code = '', message }: Thrown): Variables {
  if (event.kind !== 'error' && event.kind !== 'escalation') return {};
  return {
    ...(event.codeVariable && { [event.codeVariable]: storableText(code) }),
    ...(event.messageVariable && { [event.messageVariable]: message === undefined ? null : storableText(message) }),
  };
}
