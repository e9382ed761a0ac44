import type { CaseState, TokenId } from './contract.js';
import type { Variables } from './json.js';
import { isSameJson, ownValue } from './json-values.js';
import { findToken, type Token } from './state.js';

/** What the task at this token sees: the dossier, overlaid by the variables of each scope from the outside in. */
export function variablesOf({ dossier, process }: CaseState, tokenId: TokenId): Variables {
  return scopesWithVariables(process.tokens, tokenId).reduceRight(
    (outer, { variables }) => overlay(outer, variables),
    dossier,
  );
}

export type ScopeWithVariables = Token & { variables: Variables };

/** Nearest first, beginning with the token itself. The dossier lies beyond the last. */
export function scopesWithVariables(tokens: readonly Token[], tokenId: TokenId): ScopeWithVariables[] {
  const scopes: ScopeWithVariables[] = [];
  for (let token = findToken(tokens, tokenId); token; token = findToken(tokens, token.scopeId)) {
    if (hasVariables(token)) scopes.push(token);
  }
  return scopes;
}

/** Returns `base` itself if nothing changes, which lets a caller skip writing it. */
export function overlay(base: Variables, changes: Variables): Variables {
  const isUnchanged = Object.keys(changes).every((name) => isSameJson(ownValue(base, name), changes[name]));
  // Spreading defines keys. Assigning them would call the `__proto__` setter.
  return isUnchanged ? base : { ...base, ...changes };
}

const hasVariables = (token: Token): token is ScopeWithVariables => token.variables !== undefined;
