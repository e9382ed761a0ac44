import type { Failure } from '../contract.js';
import type { Json, Variables } from '../json.js';
import { isExpression } from '../model/setting.js';
import { attribute, childNamed, childrenNamed, type XmlElement } from '../model/xml.js';
import { type Component, formOf } from './form.js';

const TYPES = new Map<string, Component>([
  ['string', { type: 'textfield' }],
  ['long', { type: 'number', decimalDigits: 0 }],
  ['boolean', { type: 'checkbox' }],
  ['date', { type: 'datetime', subtype: 'date' }],
  ['enum', { type: 'select' }],
]);

const BOUNDS = new Map(['min', 'max', 'minLength', 'maxLength'].map((name) => [name.toLowerCase(), name]));

/** Camunda 7's `camunda:formData` as a form. */
export function formFromFields(formData: XmlElement, warn: (failure: Failure) => void): Variables {
  const components = childrenNamed(formData, 'camunda:formField').map((field) => componentOf(field, warn));
  return formOf(components.filter((component) => component !== undefined));
}

function componentOf(field: XmlElement, warn: (failure: Failure) => void): Component | undefined {
  const key = attribute(field, 'id');
  const type = attribute(field, 'type') ?? 'string';
  const kind = TYPES.get(type);
  const ignore = (part: string) => void warn(ignored(key ?? '', part));
  if (!key || key.includes('.')) return ignore('name, and so the field,');
  if (!kind) return ignore(`type "${type}", and so the field,`);

  const label = attribute(field, 'label') ?? key;
  const validate: Variables = {};
  const component: Component = { ...kind, key, [type === 'date' ? 'dateLabel' : 'label']: label, validate };
  if (type === 'enum') component.values = childrenNamed(field, 'camunda:value').map(optionOf);

  const given = attribute(field, 'defaultValue');
  if (given !== undefined && (isExpression(given) || type === 'date')) ignore('default');
  else if (given !== undefined) component.defaultValue = typed(type, given);

  for (const constraint of childrenNamed(childNamed(field, 'camunda:validation'), 'camunda:constraint')) {
    const name = attribute(constraint, 'name') ?? '';
    const [bound, limit] = [BOUNDS.get(name), Number(attribute(constraint, 'config'))];
    // To Camunda 7 false is an answer, where form-js would have the box ticked.
    if (name === 'required') validate.required = type !== 'boolean';
    else if (name === 'readonly') component.readonly = true;
    else if (bound && Number.isFinite(limit)) validate[bound] = limit;
    else ignore(`constraint "${name}"`);
  }
  return component;
}

function optionOf(option: XmlElement): Variables {
  const value = attribute(option, 'id') ?? '';
  return { value, label: attribute(option, 'name') ?? value };
}

const typed = (type: string, text: string): Json =>
  type === 'boolean' ? text === 'true' : type === 'long' && Number.isFinite(Number(text)) ? Number(text) : text;

const ignored = (key: string, part: string): Failure => ({
  code: 'SETTING_IGNORED',
  message: `In the form field "${key.slice(0, 255)}", the ${part.slice(0, 255)} is left out.`,
  fix: 'Use a .form file, which can say more.',
});
