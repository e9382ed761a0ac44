import type { CaseState, TokenId } from './contract.js';
import { findToken, lineOf, type ProcessState, type Token } from './state.js';

// How the tokens of one case stand to each other. The store builds the rules of the case lock on these.

/** Whether the two are in different instances of one multi-instance. What starts its instances counts as one. */
export function areFellows({ process: { tokens } }: CaseState, one: TokenId, other: TokenId): boolean {
  const [left, right] = [lineOf(tokens, one).reverse(), lineOf(tokens, other).reverse()];
  const parting = left.findIndex((token, depth) => token !== right[depth]);
  const isInstance = (token: Token | undefined) => token?.index !== undefined || token?.phase === 'repeating';
  return isInstance(left[parting]) && isInstance(right[parting]);
}

/** Whether an event is attached to the task or its multi-instance, or would interrupt a scope around it. */
export function bearsOn({ process: { tokens } }: CaseState, eventId: TokenId, taskId: TokenId): boolean {
  const event = findToken(tokens, eventId);
  if (!event?.expected?.effect) return false;
  const line = lineOf(tokens, taskId);
  const inReach = event.expected.effect === 'interrupts' ? line : line.slice(0, line[0]?.index === undefined ? 1 : 2);
  return inReach.some(({ id }) => id === event.scopeId);
}

/** Whether the token carries something that the task's own person did: an escalation, or a change for its listeners. */
export function isErrandOf({ process: { tokens } }: CaseState, tokenId: TokenId, taskId: TokenId): boolean {
  const token = findToken(tokens, tokenId);
  return token?.scopeId === taskId && (token.phase === 'throwing' || (token.phase === 'firing' && !token.expected));
}

/** Whether a phase around the task may be waiting for whoever holds it. */
export const isInPhase = ({ process: { tokens } }: CaseState, taskId: TokenId): boolean =>
  lineOf(tokens, taskId).some(({ progress }) => progress);

/** Whether the token is part of a compensation that should wait for that of a later activity, which has not ended. */
export function isUndoneLater(
  { process: { tokens } }: { process: Pick<ProcessState, 'tokens'> },
  tokenId: TokenId,
): boolean {
  const isCompensation = ({ elementKey }: Token) => elementKey.endsWith(' compensation');
  return lineOf(tokens, tokenId)
    .filter(isCompensation)
    .some(({ id, scopeId }) =>
      tokens.some((other) => other.id < id && other.scopeId === scopeId && isCompensation(other)),
    );
}
