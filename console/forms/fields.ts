import type { Json, JsonObject } from 'caseline/client';
import { isObject } from '../data/json.js';

export interface Field {
  /** Its names from the top, with dots between them, and without the places in lists. */
  path: string;
  label: string;
  /** Absent from a group or a list, which has no value of its own. */
  inputType?: string;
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
      inputType: 'key' in component ? `${component.type}` : undefined,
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

const yesOrNo = [
  { label: 'Yes', value: true },
  { label: 'No', value: false },
];

/** For many cases at once: only the questions, each of which begins without an answer. */
export function questionsOf({ defaultValue: _, ...component }: JsonObject): JsonObject {
  if (component.type === 'checkbox') return { ...component, type: 'radio', values: yesOrNo };
  const asks = ({ key, components, type, readonly, disabled }: JsonObject) =>
    (key || components) && type !== 'expression' && !readonly && !disabled;
  return component.components
    ? { ...component, components: componentsOf(component).filter(asks).map(questionsOf) }
    : component;
}
