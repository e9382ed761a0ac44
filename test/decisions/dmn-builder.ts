import { type Decision, readModels } from '../../engine/index.js';
import { type Attributes, tag, text } from '../engine/model-builder.js';

const CAMUNDA = {
  xmlns: 'https://www.omg.org/spec/DMN/20191111/MODEL/',
  'xmlns:camunda': 'http://camunda.org/schema/1.0/dmn',
  'xmlns:modeler': 'http://camunda.org/schema/modeler/1.0',
  namespace: 'http://camunda.org/schema/1.0/dmn',
};

const DIALECTS = {
  camunda7: { ...CAMUNDA, 'modeler:executionPlatform': 'Camunda Platform' },
  camunda8: {
    ...CAMUNDA,
    'xmlns:zeebe': 'http://camunda.org/schema/zeebe/1.0',
    'modeler:executionPlatform': 'Camunda Cloud',
  },
  standard: { xmlns: 'https://www.omg.org/spec/DMN/20230324/MODEL/', namespace: 'https://example.org/rules' },
};

export type Dialect = keyof typeof DIALECTS;

export const dmn = (dialect: Dialect, ...elements: string[]): string =>
  tag('definitions', { id: 'file', ...DIALECTS[dialect] }, elements.join('\n'));

export const decision = (id: string, content: string, attributes: Attributes = {}): string =>
  tag('decision', { id, ...attributes }, content);

export const requires = (id: string, link = 'requiredDecision'): string =>
  tag(
    link === 'requiredKnowledge' ? 'knowledgeRequirement' : 'informationRequirement',
    {},
    tag(link, { href: `#${id}` }),
  );

export const variable = (name: string, typeRef = ''): string => tag('variable', { name, typeRef });

/** A language may stand before the text, as in `juel: a > 1`. */
export function cell(name: string, source: string, attributes: Attributes = {}): string {
  const [, expressionLanguage = '', rest] = /^(?:(juel|groovy): )?(.*)$/s.exec(source);
  return tag(name, { expressionLanguage, ...attributes }, text('text', rest));
}

export const literal = (source: string): string => cell('literalExpression', source);

/** Its source or name, or that with its attributes and content. */
type Column = string | [string, Attributes, string?];

const partsOf = (column: Column) => (typeof column === 'string' ? ([column, {}] as [string, Attributes]) : column);

export function table(policy: string, inputs: Column[], outputs: Column[], ...rules: string[][]): string {
  const [hitPolicy, aggregation = ''] = policy.split(/(?<=COLLECT) /);
  const parts = [
    ...inputs
      .map(partsOf)
      .map(([source, { typeRef = '', ...attributes }, content = '']) =>
        tag('input', attributes, cell('inputExpression', source, { typeRef }) + content),
      ),
    ...outputs.map(partsOf).map(([name, attributes, content]) => tag('output', { name, ...attributes }, content)),
    ...rules.map((cells, index) => {
      const entries = cells.map((each, column) => cell(column < inputs.length ? 'inputEntry' : 'outputEntry', each));
      return tag('rule', { id: `rule${index + 1}` }, entries.join(''));
    }),
  ];
  return tag('decisionTable', { hitPolicy, aggregation }, parts.join('\n'));
}

export async function decisionsIn(xml: string): Promise<Decision[]> {
  const { decisions, errors } = await readModels(xml);
  if (errors.length > 0) throw new Error(errors.map(({ message }) => message).join('\n'));
  return decisions;
}
