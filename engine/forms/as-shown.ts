import type { Json, Variables } from '../json.js';
import { isObject } from '../json-values.js';
import type { Component } from './form.js';

const BLANKS = new Map<unknown, Json>([
  ['textfield', ''],
  ['textarea', ''],
  ['checkbox', false],
  ['checklist', []],
  ['taglist', []],
  ['dynamiclist', []],
]);

/** The way from a component's group to its value. */
export function namesOf({ key, path }: Component): string[] {
  const name = key ?? path;
  return typeof name === 'string' && name !== '' ? name.split('.') : [];
}

/** The data as a form's expressions see it in the browser: a field that is not set has its default, or a blank. */
export function asShown(group: Component, data: Variables): Variables {
  const shown = { ...data };
  fillIn(group, shown);
  return shown;
}

function fillIn({ components }: Component, data: Variables): void {
  for (const component of components as Component[]) {
    const names = namesOf(component);
    if (names.includes('__proto__')) continue;
    if (Array.isArray(component.components) && component.type !== 'dynamiclist') {
      fillIn(component, names.reduce(ownCopyIn, data));
    } else if (names.length > 0) {
      const [holder, name] = [names.slice(0, -1).reduce(ownCopyIn, data), names.at(-1) as string];
      if (!Object.hasOwn(holder, name)) holder[name] = component.defaultValue ?? BLANKS.get(component.type) ?? null;
    }
  }
}

function ownCopyIn(holder: Variables, name: string): Variables {
  const copy = isObject(holder[name]) ? { ...holder[name] } : {};
  holder[name] = copy;
  return copy;
}
