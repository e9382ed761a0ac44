import type { FuncKeywordDefinition } from 'ajv';
import type { Json } from '../json.js';
import { canonicalJson, isSameJson } from '../json-values.js';

/** The values that a schema marks as `readOnly`, by their paths. A check fills the one that it gets as `this`. */
export type ReadOnlyValues = Map<string, Json>;

/**
 * These take the place of Ajv's own, which compare every pair of items for `uniqueItems`, call a field that is named
 * "valueOf", find that 19.99 is no multiple of 0.01, and do not tell where `readOnly` applies.
 */
export const KEYWORDS: (FuncKeywordDefinition & { keyword: string })[] = [
  {
    keyword: 'const',
    validate: (allowed: Json, value: Json) => isSameJson(allowed, value),
    errors: false,
    error: { message: ({ schema }) => mustBe([schema]) },
  },
  {
    keyword: 'enum',
    validate: (allowed: Json[], value: Json) => allowed.some((each) => isSameJson(each, value)),
    errors: false,
    error: { message: ({ schema }) => mustBe(schema) },
  },
  {
    keyword: 'uniqueItems',
    type: 'array',
    validate: (isAsked: boolean, items: Json[]) => !isAsked || new Set(items.map(canonicalJson)).size === items.length,
    errors: false,
    error: { message: 'must not have an item twice' },
  },
  {
    keyword: 'multipleOf',
    type: 'number',
    validate: (divisor: number, value: number) => isNearlyWhole(value / divisor),
    errors: false,
    error: { message: ({ schema }) => `must be multiple of ${schema}` },
  },
  {
    keyword: 'readOnly',
    validate(this: ReadOnlyValues | undefined, isMarked: boolean, value: Json, _?: object, at = { instancePath: '' }) {
      if (isMarked && this instanceof Map) this.set(at.instancePath, value);
      return true;
    },
    errors: false,
  },
];

const mustBe = (allowed: Json[]): string => `must be ${allowed.map((each) => JSON.stringify(each)).join(' or ')}`;

/** The error of a division grows with its result, and a sum of amounts brings some of its own. */
export const isNearlyWhole = (number: number): boolean =>
  Math.abs(number - Math.round(number)) <= Math.max(1e-6, 2 * Number.EPSILON * Math.abs(number));
