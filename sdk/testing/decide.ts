import type { Decision, Match } from '../../engine/decisions/decision.js';
import { environmentOfNoCase } from '../../engine/decisions/environments.js';
import type { Variables } from '../../engine/json.js';
import { didYouMean } from '../nearest-name.js';
import type { DecisionResult } from './test-project.types.js';

export const matchedIn = (matches: Match[]): DecisionResult['matched'] =>
  Object.fromEntries(
    matches.flatMap(({ decisionId, matchedRules }) => (matchedRules ? [[decisionId, [...matchedRules]]] : [])),
  );

export function decideAlone(
  decisions: ReadonlyMap<string, Decision>,
  id: string,
  variables: Variables,
  context: Parameters<typeof environmentOfNoCase>[1],
): DecisionResult {
  const decision = decisions.get(id);
  if (!decision) {
    throw new Error(`There is no decision "${id}".${didYouMean(id, decisions.keys()) || ' Add its file to "models".'}`);
  }
  const { value, matches } = decision.evaluate(environmentOfNoCase(variables, context));
  return { value, matched: matchedIn(matches) };
}
