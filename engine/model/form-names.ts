import { attribute, childNamed, type XmlElement } from './xml.js';

export const FORM_FILE = /\.form$/i;

export const EMBEDDED_FORM = 'camunda-forms:bpmn:';

export const takesForm = ({ name }: XmlElement): boolean => name === 'userTask' || name === 'startEvent';

/** As the model writes it. */
export function formKeyOf(xml: XmlElement): string | undefined {
  const definition = childNamed(xml, 'zeebe:formDefinition');
  return [
    ...['camunda:formKey', 'camunda:formRef'].map((name) => attribute(xml, name)),
    ...['formId', 'externalReference', 'formKey'].map((name) => attribute(definition, name)),
  ].find((key) => key);
}

/** The resource that holds an element's form. A form's id stands for the file of that name. */
export function formFileOf(xml: XmlElement): string | undefined {
  const key = formKeyOf(xml);
  if (key === undefined) return undefined;
  const ids = [attribute(xml, 'camunda:formRef'), attribute(childNamed(xml, 'zeebe:formDefinition'), 'formId')];
  if (ids.includes(key)) return FORM_FILE.test(key) ? key : `${key}.form`;
  return FORM_FILE.test(key) ? key.replace(/^camunda-forms:(deployment|app):/, '') : undefined;
}

/** Camunda finds a form by the id inside it, whatever its file is called. Whoever looks for `ID.form` tries this next. */
export function isFormCalled(name: string, bytes: Uint8Array): boolean {
  try {
    return `${JSON.parse(new TextDecoder().decode(bytes)).id}.form` === name;
  } catch {
    return false;
  }
}
