import type { Json } from 'caseline/client';
import { isObject } from '../data/json.js';

/** Each field and group of a form by its path, with dots between the names, and with its label. */
export function fieldsOf(form: Json | undefined, above: string[] = []): [path: string, label: string][] {
  if (!isObject(form) || !Array.isArray(form.components)) return [];
  return form.components.filter(isObject).flatMap((component) => {
    const name = component.key ?? component.path;
    if (typeof name !== 'string' || name === '') return fieldsOf(component, above);
    const label = `${component.label ?? component.dateLabel ?? name}`;
    return [[[...above, name].join('.'), label], ...fieldsOf(component, [...above, name])];
  });
}

/** For a JSON Pointer, as in a violation. */
export function labelAt(form: Json, pointer: string): string {
  const path = pointer
    .split('/')
    .slice(1)
    .filter((name) => !/^\d+$/.test(name))
    .join('.');
  return fieldsOf(form).find(([each]) => each === path)?.[1] ?? (path || 'The data');
}
