import type { ErrorObject, ValidateFunction } from 'ajv';
import type { Failure } from '../contract.js';
import { ExpressionError } from '../expressions/expression.js';
import type { TimeBudget } from '../expressions/time-budget.js';
import type { Variables } from '../json.js';
import { isSameJson, keyInPointer, pointerTo } from '../json-values.js';
import type { ReadOnlyValues } from './keywords.js';

/** One way in which a dossier breaks its schema. The message quotes the schema, and never the dossier. */
export type Violation = { path: string; message: string };

export interface Misfit extends Failure {
  code: 'DOSSIER_INVALID';
  violations: Violation[];
}

export const isMisfit = (failure: Failure): failure is Misfit => failure.code === 'DOSSIER_INVALID';

const MOST_VIOLATIONS = 20;
const VIOLATIONS_IN_MESSAGE = 3;
const LONGEST_TEXT = 300;

/** The JSON Schema of a case type's dossier, compiled. */
export class DossierSchema {
  readonly #validate: ValidateFunction;
  /** Dossiers are never changed in place, so one that was tried before it is applied is not gone through twice. */
  readonly #fitting = new WeakSet<Variables>();

  constructor(
    readonly file: string,
    readonly json: Variables,
    validate: ValidateFunction,
  ) {
    this.#validate = validate;
  }

  /** Undefined if the dossier fits. A `pattern` or a `$ref` could run for ever, hence the budget. */
  judge(dossier: Variables, budget: TimeBudget): Misfit | undefined {
    if (this.#fitting.has(dossier)) return undefined;
    try {
      if (!budget.spend(() => this.#validate(dossier))) return this.#misfit(violationsIn(this.#validate.errors ?? []));
    } catch (error) {
      const fix = 'Send less data, or simplify the schema: see its "pattern" and "$ref".';
      return { ...this.#misfit([unchecked(error, budget)]), fix };
    }
    this.#fitting.add(dossier);
    return undefined;
  }

  /** The values marked `readOnly`, at any depth, that were set, changed or removed between the two. */
  readOnlyChanges(before: Variables, after: Variables, budget: TimeBudget): Violation[] {
    const [was, is]: [ReadOnlyValues, ReadOnlyValues] = [new Map(), new Map()];
    try {
      budget.spend(() => [this.#validate.call(was, before), this.#validate.call(is, after)]);
    } catch (error) {
      return [unchecked(error, budget)];
    }
    return [...new Set([...is.keys(), ...was.keys()])]
      .filter((path) => !isSameJson(was.get(path), is.get(path)))
      .slice(0, MOST_VIOLATIONS)
      .map((path) => ({ path: clip(path), message: 'is read-only' }));
  }

  #misfit(violations: Violation[]): Misfit {
    return {
      code: 'DOSSIER_INVALID',
      message: `The dossier would not fit ${this.file}: ${describeViolations(violations)}.`,
      fix: 'Retry the incident with the right values for those fields as its "dossier".',
      violations,
    };
  }
}

export function describeViolations(violations: Violation[]): string {
  const told = violations.slice(0, VIOLATIONS_IN_MESSAGE).map(({ path, message }) => `${path || 'it'} ${message}`);
  return `${told.join('; ')}${violations.length > told.length ? '; and more' : ''}`;
}

function unchecked(error: unknown, budget: TimeBudget): Violation {
  const isTooSlow = error instanceof ExpressionError;
  if (!isTooSlow && !(error instanceof RangeError)) throw error;
  const cause = isTooSlow ? `within ${budget.limitMs} ms` : 'because the stack overflowed';
  return { path: '', message: `could not be checked ${cause}` };
}

/** The field of the dossier that a path leads into. */
export const fieldAt = (path: string): string => keyInPointer(path.split('/')[1] ?? '');

function violationsIn(errors: ErrorObject[]): Violation[] {
  const distinct = new Map<string, Violation>();
  for (const error of errors) {
    // These only sum up the errors before them.
    if (error.keyword === 'if' || error.keyword === 'propertyNames') continue;
    const { path, message } = violationOf(error);
    distinct.set(`${path} ${message}`, { path: clip(path), message: clip(message) });
    if (distinct.size === MOST_VIOLATIONS) break;
  }
  return [...distinct.values()];
}

/** A field that is missing or unwanted gets a path of its own, so that a form can mark it. */
function violationOf({
  keyword,
  instancePath,
  params,
  propertyName,
  message = 'is not valid',
}: ErrorObject): Violation {
  const inside = (name: string) => pointerTo(instancePath, name);
  const unwanted = params.additionalProperty ?? params.unevaluatedProperty;
  if (params.missingProperty !== undefined) return { path: inside(params.missingProperty), message: 'is required' };
  if (unwanted !== undefined) return { path: inside(unwanted), message: 'is not allowed' };
  if (propertyName !== undefined) return { path: inside(propertyName), message: `has a name that ${message}` };
  if (keyword === 'false schema') return { path: instancePath, message: 'is not allowed' };
  return { path: instancePath, message: message.replace('must NOT', 'must not') };
}

const clip = (text: string): string =>
  text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT).toWellFormed()}…` : text;
