import type { Json, Variables } from '../json.js';
import { isObject } from '../json-values.js';
import { type Component, formOf } from './form.js';

/** What becomes of the fields that the schema marks as `readOnly`. */
export type ReadOnlyFields = 'left out' | 'locked' | 'open';

const DEEPEST_GROUP = 3;
const MOST_FIELDS = 500;
const LONGEST_LINE = 500;

/** A form for the fields of a dossier, as far as form-js can show them. It is the schema that judges what comes back. */
export function formFromSchema(root: Variables, readOnlyFields: ReadOnlyFields): Variables {
  let fieldsLeft = MOST_FIELDS;

  function resolved(schema: Json | undefined): Variables {
    if (!isObject(schema)) return {};
    if (typeof schema.$ref !== 'string') return schema;
    const [, ...names] = schema.$ref.split('/');
    const target = names.reduce<Json | undefined>((at, name) => (isObject(at) ? at[name] : undefined), root);
    return { ...(isObject(target) && target), ...schema };
  }

  function componentsOf({ properties, required }: Variables, depth: number, mayRequire: boolean): Component[] {
    return Object.entries(isObject(properties) ? properties : {}).flatMap(([key, given]) => {
      const schema = resolved(given);
      // form-js takes a dot for a path.
      if (key.includes('.') || (schema.readOnly && readOnlyFields === 'left out') || fieldsLeft-- <= 0) return [];
      const isRequired = mayRequire && Array.isArray(required) && required.includes(key);
      const component = componentOf(key, schema, depth, isRequired);
      return component
        ? { ...component, ...(schema.readOnly && readOnlyFields === 'locked' ? { readonly: true } : {}) }
        : [];
    });
  }

  function componentOf(key: string, schema: Variables, depth: number, isRequired: boolean): Component | undefined {
    const label = typeof schema.title === 'string' ? schema.title : key;
    const items = resolved(schema.items);
    if (depth < DEEPEST_GROUP && isObject(schema.properties)) {
      return {
        type: 'group',
        path: key,
        label,
        showOutline: true,
        components: componentsOf(schema, depth + 1, isRequired),
      };
    }
    if (depth < DEEPEST_GROUP && isObject(items.properties)) {
      const repeating = { isRepeating: true, allowAddRemove: true, defaultRepetitions: 0, disableCollapse: true };
      return {
        type: 'dynamiclist',
        path: key,
        label,
        showOutline: true,
        ...repeating,
        components: componentsOf(items, depth + 1, true),
      };
    }
    const input = inputFor(schema, items, label, isRequired);
    if (!input) return undefined;
    const { minimum: min, maximum: max, minLength, maxLength } = schema;
    const validate = defined({ required: isRequired, min, max, minLength, maxLength });
    return defined({ key, label, description: schema.description, defaultValue: schema.default, validate, ...input });
  }

  return formOf(componentsOf(resolved(root), 0, true));
}

function inputFor(schema: Variables, items: Variables, label: string, isRequired: boolean): Component | undefined {
  if (Array.isArray(schema.enum)) return { type: 'select', values: optionsOf(schema.enum) };
  if (Array.isArray(items.enum)) return { type: 'checklist', values: optionsOf(items.enum) };
  switch ([schema.type].flat().find((type) => type !== 'null')) {
    case 'boolean':
      // A required checkbox would have to be ticked.
      return isRequired
        ? {
            type: 'radio',
            values: [
              { label: 'Yes', value: true },
              { label: 'No', value: false },
            ],
          }
        : { type: 'checkbox' };
    case 'integer':
      return { type: 'number', decimalDigits: 0 };
    case 'number':
      return { type: 'number' };
    case 'string':
      if (schema.format === 'date') return { type: 'datetime', subtype: 'date', dateLabel: label };
      return { type: Number(schema.maxLength) > LONGEST_LINE ? 'textarea' : 'textfield' };
    default:
      return undefined;
  }
}

const optionsOf = (values: Json[]): Json[] =>
  values.flatMap((value) => (typeof value === 'object' ? [] : { label: `${value}`, value }));

const defined = (fields: Record<string, Json | undefined>): Variables =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Variables;
