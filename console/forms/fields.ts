import type { Json, JsonObject } from 'caseline/client';
import { isObject } from '../data/json.js';

export interface Field {
  /** Its names from the top, with dots between them, and without the places in lists. */
  path: string;
  label: string;
  /** It has a value of its own, as a group or a list has not. */
  isInput: boolean;
}

const componentsOf = (group: Json | undefined): JsonObject[] =>
  isObject(group) && Array.isArray(group.components) ? group.components.filter(isObject) : [];

export function fieldsOf(form: Json | undefined, above: string[] = []): Field[] {
  return componentsOf(form).flatMap((component) => {
    const name = component.key ?? component.path;
    if (typeof name !== 'string' || name === '') return fieldsOf(component, above);
    const field = {
      path: [...above, name].join('.'),
      label: `${component.label ?? component.dateLabel ?? name}`,
      isInput: 'key' in component,
    };
    return [field, ...fieldsOf(component, [...above, name])];
  });
}

/** The variables that a form has. */
export const namesIn = (form: Json | undefined): Set<string> =>
  new Set(fieldsOf(form).map(({ path }) => path.split('.')[0] as string));

/** For a JSON Pointer, as in a violation. */
export function labelAt(form: Json, pointer: string): string {
  const path = pointer
    .split('/')
    .slice(1)
    .filter((name) => !/^\d+$/.test(name))
    .join('.');
  return fieldsOf(form).find((field) => field.path === path)?.label ?? (path || 'The data');
}

/** Without what only shows the data of one case. */
export function questionsOf(group: JsonObject): JsonObject {
  const asks = (component: JsonObject) =>
    (component.key || component.components) &&
    component.type !== 'expression' &&
    !component.readonly &&
    !component.disabled;
  return group.components ? { ...group, components: componentsOf(group).filter(asks).map(questionsOf) } : group;
}
