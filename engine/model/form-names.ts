import { decodeText } from './decode-xml.js';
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

/**
 * For whoever finds no form at the path that a model names. Camunda goes by the id inside a form, wherever its file is.
 * The file's own name counts too, so that a broken one is reported as that, and not as missing.
 */
export function isFormCalled(name: string, file: { name: string; bytes: Uint8Array }): boolean {
  if (!FORM_FILE.test(file.name)) return false;
  if (file.name.split(/[/\\]/).at(-1) === name) return true;
  try {
    return `${JSON.parse(decodeText(file.bytes)).id}.form` === name;
  } catch {
    return false;
  }
}
