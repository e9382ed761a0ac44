import type { Violation } from '../dossier/schema.js';
import { type Environment, ExpressionError } from '../expressions/expression.js';
import { overridden } from '../expressions/overridden.js';
import type { Json, Variables } from '../json.js';
import { isObject, isSameJson, ownValue, pointerTo } from '../json-values.js';
import { asShown, namesOf } from './as-shown.js';
import { compileRules, isBlank, type Property } from './field-rules.js';
import type { Component, Form } from './form.js';

// form-js judges a form only in a browser. This judges it in the same way, for whatever reaches the API.

/** The message completes "The form cannot be used: …". */
export class UnusableForm extends Error {}

const MOST_VIOLATIONS = 50;
const DEEPEST_GROUP = 20;

/** A value at one place in the data: what the form was shown, and what it would be now. */
interface Spot {
  path: string;
  seen: Json | undefined;
  value: Json | undefined;
}

/** What the groups and lists around a component have made of it. */
interface Surroundings {
  /** The form's data when it opened, and as it is handed in. */
  before: Environment;
  after: Environment;
  isHidden: boolean;
  isReadOnly: boolean;
}

type Judge = (spot: Spot, surroundings: Surroundings) => Iterable<Violation>;

/** `compileProperty` turns a value that may be FEEL into a function. */
export function compileForm(json: Json, compileProperty: (value: Json | undefined) => Property): Form['judge'] {
  if (!isObject(json) || !Array.isArray(json.components)) throw new UnusableForm('it has no list of "components"');

  function compileAll({ components }: Component, depth: number): Judge {
    if (depth > DEEPEST_GROUP) throw new UnusableForm(`its groups are nested over ${DEEPEST_GROUP} deep`);
    const judges = (components as Json[]).map((component) => compileOne(component, depth));
    return function* (spot, surroundings) {
      for (const judge of judges) yield* judge(spot, surroundings);
    };
  }

  function compileOne(component: Json, depth: number): Judge {
    if (!isObject(component) || typeof component.type !== 'string') throw new UnusableForm('a component has no "type"');
    const hides = compileProperty(isObject(component.conditional) ? component.conditional.hide : undefined);
    const locks = compileProperty(component.disabled === true || component.readonly);
    const inner = Array.isArray(component.components) ? compileAll(component, depth + 1) : undefined;
    const judge = !inner
      ? compileField(component)
      : component.type === 'dynamiclist'
        ? listOf(component, inner)
        : inner;
    return (spot, { before, after, isHidden, isReadOnly }) => {
      isHidden ||= hides(after) === true;
      // A field may be filled in first, and then be locked by another answer.
      isReadOnly ||= locks(before) === true && locks(after) === true;
      return judge(namesOf(component).reduce(inside, spot), { before, after, isHidden, isReadOnly });
    };
  }

  function compileField(field: Component): Judge {
    if (typeof field.key !== 'string' || field.type === 'expression') return () => [];
    const { isMissing, faultOf } = compileRules(field, compileProperty);
    return ({ path, seen, value }, { after, isHidden, isReadOnly }) => {
      const refuse = (message: string | undefined) => (message ? [{ path, message }] : []);
      // A form fills in a blank or its default for whatever it was not shown.
      const isFilledIn = seen === undefined && (isBlank(value) || isSameJson(field.defaultValue, value));
      if (isReadOnly) return refuse(isFilledIn || isSameJson(seen, value) ? '' : 'is read-only');
      if (!isHidden && isMissing(value)) return refuse('is required');
      return isSameJson(seen, value) || (value ?? '') === '' ? [] : refuse(faultOf(value as Json, after));
    };
  }

  const judge = compileAll(json, 0);
  const paths = pathsIn(json, '').sort();
  const shared = paths.find((path, index) => paths[index + 1]?.startsWith(path));
  if (shared) throw new UnusableForm(`two of its fields have the key "${shared.slice(0, -1)}"`);
  return ({ seen, given }, environment) => {
    function over(data: Variables): Environment {
      const shown = asShown(json as Component, data);
      return within(environment, { this: shown, i: [], ...shown });
    }
    function violations(): Violation[] {
      const value = { ...seen, ...given };
      const surroundings = { before: over(seen), after: over(value), isHidden: false, isReadOnly: false };
      return first(MOST_VIOLATIONS, judge({ path: '', seen, value }, surroundings));
    }
    try {
      return environment.budget.spend(violations);
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      return [{ path: '', message: `could not be checked within ${environment.budget.limitMs} ms` }];
    }
  };
}

/** Of each field, with a dot after each name. */
const pathsIn = ({ components }: Component, above: string): string[] =>
  (components as Component[]).flatMap((component) => {
    const path =
      above +
      namesOf(component)
        .map((name) => `${name}.`)
        .join('');
    return Array.isArray(component.components) ? pathsIn(component, path) : component.key ? path : [];
  });

function listOf(list: Component, judgeRow: Judge): Judge {
  return function* (spot, surroundings) {
    const [rows, seenRows] = [spot.value ?? [], Array.isArray(spot.seen) ? spot.seen : []];
    if (!Array.isArray(rows)) return yield { path: spot.path, message: 'must be a list' };
    if (surroundings.isReadOnly && spot.seen !== undefined && rows.length !== seenRows.length) {
      return yield { path: spot.path, message: 'is read-only' };
    }
    for (const [index, value] of rows.entries()) {
      const at = (around: Environment, row: Json | undefined) =>
        within(around, {
          this: asShown(list, isObject(row) ? row : {}),
          parent: around.variable('this') ?? null,
          i: [around.variable('i') ?? [], index + 1].flat(),
        });
      const against = (seen: Json | undefined) =>
        judgeRow(
          { path: `${spot.path}/${index}`, seen, value },
          { ...surroundings, before: at(surroundings.before, seen), after: at(surroundings.after, value) },
        );
      const fits = (seen: Json | undefined) => first(1, against(seen)).length === 0;
      // When a row is removed, those after it move up, and a new one takes the last place.
      if (fits(seenRows[index]) || (!surroundings.isReadOnly && (fits(undefined) || seenRows.some(fits)))) continue;
      yield* against(seenRows[index]);
    }
  };
}

const within = (around: Environment, variables: Variables): Environment =>
  overridden(around, {
    variable: (name) => (Object.hasOwn(variables, name) ? variables[name] : around.variable(name)),
  });

function inside({ path, seen, value }: Spot, name: string): Spot {
  const at = (holder: Json | undefined) => (isObject(holder) ? ownValue(holder, name) : undefined);
  return { path: pointerTo(path, name), seen: at(seen), value: at(value) };
}

function first<Item>(count: number, items: Iterable<Item>): Item[] {
  const taken: Item[] = [];
  for (const item of items) if (taken.push(item) === count) break;
  return taken;
}
