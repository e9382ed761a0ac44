import { isNearlyWhole } from '../dossier/keywords.js';
import type { Environment } from '../expressions/expression.js';
import type { Json } from '../json.js';
import { isObject, isSameJson } from '../json-values.js';
import type { Component } from './form.js';

/** A property of a component, which may be an expression. Null if it is not set, or cannot be evaluated. */
export type Property = (environment: Environment) => Json;

/** Says what is wrong with a value that is neither null nor empty text. */
type Rule = (value: Json, environment: Environment) => string | false | undefined;

export const isBlank = (value: Json | undefined): boolean =>
  value === undefined ||
  value === null ||
  value === '' ||
  value === false ||
  (Array.isArray(value) && value.length === 0);

/** These let through all that form-js does, so that the server never refuses what the page has passed. */
const FORMATS = new Map([
  ['email', { shape: /^[^\s@]+@[^\s@]+$/, message: 'must be an email address' }],
  ['phone', { shape: /\d{4}/, message: 'must be a phone number' }],
]);

export function compileRules(field: Component, compileProperty: (value: Json | undefined) => Property) {
  const validate = isObject(field.validate) ? field.validate : {};

  function bound(name: string, measure: (value: Json) => number, words: (limit: number) => string): Rule {
    const property = compileProperty(validate[name]);
    return (value, environment) => {
      const limit = Number(property(environment) ?? Number.NaN);
      return (name.startsWith('min') ? measure(value) < limit : measure(value) > limit) && words(limit);
    };
  }

  const format = FORMATS.get(`${validate.validationType}`);
  const rules: Rule[] = [
    kindOf(field),
    bound('min', Number, (limit) => `must be at least ${limit}`),
    bound('max', Number, (limit) => `must be at most ${limit}`),
    bound('minLength', lengthOf, (limit) => `must have at least ${limit} characters`),
    bound('maxLength', lengthOf, (limit) => `must have at most ${limit} characters`),
    (value) => format && !format.shape.test(`${value}`) && format.message,
    ...(typeof validate.pattern === 'string' ? [matching(validate.pattern)] : []),
  ];

  return {
    /** A required checkbox must be ticked, while false is a choice like any other. */
    isMissing: (value: Json | undefined): boolean =>
      validate.required === true && isBlank(value) && (value !== false || field.type === 'checkbox'),
    faultOf(value: Json, environment: Environment): string | undefined {
      for (const rule of rules) {
        const fault = rule(value, environment);
        if (fault) return fault;
      }
      return undefined;
    },
  };
}

const lengthOf = (value: Json): number => (typeof value === 'string' ? value.trim().length : Number.NaN);

function kindOf(field: Component): Rule {
  // Options that come from the data or from an expression are taken on trust.
  const isFixed = Array.isArray(field.values) && !field.valuesKey && !field.valuesExpression;
  const options = isFixed ? (field.values as Json[]).map((each) => (isObject(each) ? each.value : each)) : undefined;
  const isOption = (value: Json) => !options || options.some((option) => isSameJson(option, value));
  switch (field.type) {
    case 'textfield':
    case 'textarea':
      return (value) => typeof value !== 'string' && 'must be text';
    case 'datetime':
      return (value) =>
        !(typeof value === 'string' && /^(\d{4}-\d\d-|\d\d:)\d\d/.test(value)) && 'must be a date or time';
    case 'checkbox':
      return (value) => typeof value !== 'boolean' && 'must be true or false';
    case 'radio':
    case 'select':
      return (value) => !isOption(value) && 'must be one of the options';
    case 'checklist':
    case 'taglist':
      return (value) => !(Array.isArray(value) && value.every(isOption)) && 'must be a list of the options';
    case 'number':
      return (value) => faultOfNumber(field, value);
    default:
      return () => undefined;
  }
}

function faultOfNumber({ serializeToString, decimalDigits, increment }: Component, value: Json): string | false {
  const number =
    typeof value === 'number' || (serializeToString && typeof value === 'string') ? Number(value) : Number.NaN;
  if (!Number.isFinite(number)) return 'must be a number';
  if (typeof decimalDigits === 'number' && !isNearlyWhole(number * 10 ** decimalDigits)) {
    return decimalDigits === 0 ? 'must be a whole number' : `must have at most ${decimalDigits} decimals`;
  }
  return Number(increment) > 0 && !isNearlyWhole(number / Number(increment)) && `must be a multiple of ${increment}`;
}

function matching(pattern: string): Rule {
  const shape = new RegExp(pattern);
  return (value) => !shape.test(`${value}`) && `must match ${pattern}`;
}
