import { ExpressionError } from '../expressions/expression.js';
import { isEqual } from '../expressions/feel/equality.js';
import { greatest, least } from '../expressions/feel/ordering.js';
import { feelToJson } from '../expressions/feel/values.js';
import { canonicalJson } from '../json-values.js';
import type { Dialect } from './reading.js';

/** A rule that matched. An output that it leaves empty is undefined. */
export interface Hit {
  readonly rule: number;
  readonly outputs: unknown[];
  /** For each column, the place of its output among the column's output values. Only under a policy that ranks. */
  readonly ranks: number[];
}

export interface HitPolicy {
  readonly givesList?: true;
  readonly stopsAtFirst?: true;
  readonly ranks?: true;
  /** The hits that count, in the order of the result. */
  choose(hits: Hit[]): Hit[];
}

const byPriority = (hits: Hit[]): Hit[] =>
  hits.toSorted((one, other) => one.ranks.map((rank, column) => rank - (other.ranks[column] ?? 0)).find(Boolean) ?? 0);

const asTheyAre = (hits: Hit[]): Hit[] => hits;

export const HIT_POLICIES: ReadonlyMap<string, HitPolicy> = new Map<string, HitPolicy>([
  ['UNIQUE', { choose: unique }],
  ['ANY', { choose: agreeing }],
  ['FIRST', { stopsAtFirst: true, choose: asTheyAre }],
  ['PRIORITY', { ranks: true, choose: (hits) => byPriority(hits).slice(0, 1) }],
  ['COLLECT', { givesList: true, choose: asTheyAre }],
  ['RULE ORDER', { givesList: true, choose: asTheyAre }],
  ['OUTPUT ORDER', { givesList: true, ranks: true, choose: byPriority }],
]);

function unique(hits: Hit[]): Hit[] {
  const [one, other] = hits;
  if (!one || !other) return hits;
  throw new ExpressionError(`rules ${one.rule} and ${other.rule} both match, which the hit policy UNIQUE forbids`);
}

function agreeing(hits: Hit[]): Hit[] {
  const [one] = hits;
  const differs = ({ outputs }: Hit) =>
    outputs.some((output, column) => isEqual(output ?? null, one?.outputs[column] ?? null) !== true);
  const other = hits.slice(1).find(differs);
  if (!one || !other) return hits;
  throw new ExpressionError(
    `rules ${one.rule} and ${other.rule} both match with different outputs, which the hit policy ANY forbids`,
  );
}

/** Those of `COLLECT`. They get the outputs that are not empty. */
export const AGGREGATIONS: ReadonlyMap<string, (outputs: unknown[], dialect: Dialect) => unknown> = new Map([
  ['COUNT', count],
  ['SUM', aggregation('numbers', sum)],
  ['MIN', aggregation('of one type that has an order', (outputs) => least([outputs]))],
  ['MAX', aggregation('of one type that has an order', (outputs) => greatest([outputs]))],
]);

/** DMN counts the distinct outputs, and the Camundas all. */
function count(outputs: unknown[], dialect: Dialect): unknown {
  return dialect === 'standard'
    ? new Set(outputs.map((output) => canonicalJson(feelToJson(output)))).size
    : outputs.length;
}

function aggregation(wanted: string, combine: (outputs: unknown[]) => unknown) {
  return (outputs: unknown[]): unknown => {
    const result = outputs.length > 0 ? combine(outputs) : undefined;
    if (result === null) throw new ExpressionError(`the outputs cannot be aggregated, since not all are ${wanted}`);
    return result ?? null;
  };
}

function sum(outputs: unknown[]): number | null {
  return outputs.every((output) => typeof output === 'number') ? outputs.reduce((total, each) => total + each) : null;
}
