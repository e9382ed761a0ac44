import type { Failure } from '../contract.js';
import { ExpressionError } from '../expressions/expression.js';
import { compileFeel } from '../expressions/feel.js';
import { compileForm, UnusableForm } from '../forms/compile-form.js';
import type { Property } from '../forms/field-rules.js';
import type { Form, Guidance } from '../forms/form.js';
import { formFromFields } from '../forms/from-fields.js';
import type { Json, Variables } from '../json.js';
import { EMBEDDED_FORM, formFileOf, formKeyOf, takesForm } from './form-names.js';
import type { FileReading } from './reading.js';
import { attribute, childNamed, childrenNamed, descendantsOf, textOf, type XmlElement } from './xml.js';

/** By the id of each user task and start event. */
export function readGuidance(
  process: XmlElement,
  resources: ReadonlyMap<string, string>,
  file: FileReading,
): Map<string, Guidance> {
  const embedded = new Map(
    childrenNamed(process, 'zeebe:userTaskForm').map((xml) => [`${EMBEDDED_FORM}${attribute(xml, 'id')}`, xml.text]),
  );
  /** Many tasks may share a form. */
  const byText = new Map<string, Form | undefined>();

  function formAt(id: string, xml: XmlElement): Form | undefined {
    const [key = '', name] = [formKeyOf(xml), formFileOf(xml)];
    const text = name === undefined ? embedded.get(key) : resources.get(name);
    if (text !== undefined) {
      const source = name === undefined ? 'model' : 'file';
      if (!byText.has(text))
        byText.set(
          text,
          readForm(id, source, () => JSON.parse(text), file),
        );
      return byText.get(text);
    }
    if (name !== undefined || key.startsWith(EMBEDDED_FORM)) file.findings.warn(id, missing(id, name ?? key));
    const fields = childNamed(xml, 'camunda:formData');
    if (!fields?.children.length) return undefined;
    return readForm(id, 'fields', () => formFromFields(fields, (failure) => file.findings.warn(id, failure)), file);
  }

  return new Map(
    descendantsOf(process)
      .filter(takesForm)
      .map((xml) => {
        const id = attribute(xml, 'id') ?? '';
        return [id, { instructions: textOf(xml, 'documentation'), form: formAt(id, xml) }];
      }),
  );
}

function readForm(id: string, source: Form['source'], read: () => Json, file: FileReading): Form | undefined {
  function compileProperty(value: Json | undefined): Property {
    if (typeof value !== 'string' || !value.startsWith('=')) return () => value ?? null;
    const expression = compileFeel(value.slice(1), { budget: file.compileBudget, functions: new Set() });
    return (environment) => {
      try {
        return expression(environment);
      } catch (error) {
        if (error instanceof ExpressionError) return null;
        throw error;
      }
    };
  }

  try {
    const json = read();
    return { source, json: json as Variables, judge: compileForm(json, compileProperty) };
  } catch (error) {
    if (!(error instanceof UnusableForm || error instanceof SyntaxError || error instanceof ExpressionError))
      throw error;
    const cause = `${error instanceof ExpressionError ? 'in one of its expressions, ' : ''}${error.message}`;
    // A form inside a model may be meant for another application, and must not keep the model from running.
    file.findings[source === 'file' ? 'error' : 'warn'](id, unusable(id, cause));
    return undefined;
  }
}

const missing = (id: string, name: string): Failure => ({
  code: 'FORM_MISSING',
  message: `"${id}" names the form ${name.slice(0, 255)}, which is not with the model.`,
  fix: "Put it beside the model, and deploy the two together. Until then, people get a form for the dossier's schema.",
});

const unusable = (id: string, cause: string): Failure => ({
  code: 'FORM_UNUSABLE',
  message: `The form of "${id}" cannot be used: ${cause.replace(/\s+/g, ' ').slice(0, 300)}.`,
  fix: 'Correct it, or save it again from a form editor.',
});
