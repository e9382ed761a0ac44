import type { Violation } from '../dossier/schema.js';
import type { Environment } from '../expressions/expression.js';
import type { Json, Variables } from '../json.js';
import { isObject, isSameJson } from '../json-values.js';
import { compileRules, isBlank, type Property } from './field-rules.js';
import type { Component, Entry, Form } from './form.js';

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
interface Setting {
  environment: Environment;
  isHidden: boolean;
  isReadOnly: boolean;
}

type Judge = (spot: Spot, setting: Setting, entry: Entry) => Violation[];

/** `compileProperty` turns a value that may be FEEL into a function. */
export function compileForm(json: Json, compileProperty: (value: Json | undefined) => Property): Form['judge'] {
  if (!isObject(json) || !Array.isArray(json.components)) throw new UnusableForm('it has no list of "components"');

  function compileAll({ components }: Component, depth: number): Judge {
    if (depth > DEEPEST_GROUP) throw new UnusableForm(`its groups are nested over ${DEEPEST_GROUP} deep`);
    const judges = (components as Json[]).map((component) => compileOne(component, depth));
    return (...all) => judges.flatMap((judge) => judge(...all));
  }

  function compileOne(component: Json, depth: number): Judge {
    if (!isObject(component) || typeof component.type !== 'string') throw new UnusableForm('a component has no "type"');
    const hides = compileProperty(isObject(component.conditional) ? component.conditional.hide : undefined);
    const locks = compileProperty(component.disabled === true || component.readonly);
    const judge = Array.isArray(component.components) ? compileGroup(component, depth) : compileField(component);
    const name = component.key ?? component.path;
    const names = typeof name === 'string' && name !== '' ? name.split('.') : [];
    return (spot, { environment, isHidden, isReadOnly }, entry) => {
      isHidden ||= hides(environment) === true;
      isReadOnly ||= locks(environment) === true;
      return judge(names.reduce(inside, spot), { environment, isHidden, isReadOnly }, entry);
    };
  }

  function compileGroup(group: Component, depth: number): Judge {
    const judge = compileAll(group, depth + 1);
    if (group.type !== 'dynamiclist') return judge;
    return (spot, setting, entry) => {
      const items = spot.value ?? [];
      if (!Array.isArray(items)) return [{ path: spot.path, message: 'must be a list' }];
      const around = setting.environment.variables();
      return items.flatMap((item, index) => {
        const local = { this: item, parent: around.this ?? null, i: [...((around.i as Json[]) ?? []), index + 1] };
        return judge(
          inside(spot, index),
          { ...setting, environment: entry.environmentOver({ ...around, ...local }) },
          entry,
        );
      });
    };
  }

  function compileField(field: Component): Judge {
    if (typeof field.key !== 'string' || field.type === 'expression') return () => [];
    const { isMissing, faultOf } = compileRules(field, compileProperty);
    return ({ path, seen, value }, { environment, isHidden, isReadOnly }) => {
      const refuse = (message: string | undefined) => (message ? [{ path, message }] : []);
      // A form fills in a blank or its default for whatever it was not shown.
      const isFilledIn = seen === undefined && (isBlank(value) || isSameJson(field.defaultValue, value));
      if (isReadOnly) return refuse(isFilledIn || isSameJson(seen, value) ? '' : 'is read-only');
      if (!isHidden && isMissing(value)) return refuse('is required');
      return isSameJson(seen, value) || (value ?? '') === '' ? [] : refuse(faultOf(value as Json, environment));
    };
  }

  const judge = compileAll(json, 0);
  return (entry) => {
    const data: Variables = { ...entry.seen, ...entry.given };
    const environment = entry.environmentOver({ ...data, this: data, i: [] });
    const spot = { path: '', seen: entry.seen, value: data };
    return judge(spot, { environment, isHidden: false, isReadOnly: false }, entry).slice(0, MOST_VIOLATIONS);
  };
}

function inside({ path, seen, value }: Spot, name: string | number): Spot {
  const at = (holder: Json | undefined) =>
    typeof holder === 'object' && holder !== null && Object.hasOwn(holder, name)
      ? (holder as Variables)[name]
      : undefined;
  return { path: `${path}/${`${name}`.replaceAll('~', '~0').replaceAll('/', '~1')}`, seen: at(seen), value: at(value) };
}
