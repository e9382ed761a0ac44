import { ExpressionError } from '../expressions/expression.js';
import { refusedSetting, type SettingAt } from '../model/setting.js';
import { attribute, childNamed, childrenNamed, textOf, type XmlElement } from '../model/xml.js';
import type { WrittenTable } from './decision.js';
import { AGGREGATIONS, HIT_POLICIES, type Hit, type HitPolicy } from './hit-policies.js';
import { readLiteral } from './read-literal.js';
import { readTests, type Tests } from './read-tests.js';
import { type Conform, readType } from './read-type.js';
import { type DmnReading, nameOf, refuse } from './reading.js';
import { at, type Logic, type Outcome, type Row, type Scope } from './scope.js';

interface Input {
  readonly value: Logic;
  readonly read: (place: SettingAt, cell: XmlElement) => Tests | undefined;
}

interface Output {
  readonly name: string;
  readonly conform: (value: unknown, scope: Scope) => unknown;
  /** Its output values, the first with the highest priority. */
  readonly values: Tests | undefined;
  readonly fallback: Logic | undefined;
}

interface Rule {
  readonly tests: (Tests | undefined)[];
  readonly outputs: (Logic | undefined)[];
}

/** `id` is that of the decision or knowledge model that has the table. */
export function readTable(id: string, xml: XmlElement, reading: DmnReading): (scope: Scope) => Outcome {
  const policy = HIT_POLICIES.get(policyOf(xml));
  const inputs = childrenNamed(xml, 'input').map((each, index) => readInput(id, index + 1, each, reading));
  const outputs = childrenNamed(xml, 'output').map((each, index) => readOutput(id, index + 1, each, policy, reading));
  const rules = childrenNamed(xml, 'rule').map((each, index) =>
    readRule(id, index + 1, each, inputs, outputs, reading),
  );
  const fault = faultOf(xml, policy, outputs);
  if (fault || !policy)
    return refuse({ id, setting: 'the table' }, fault ?? '', 'Correct it in the modeller.', reading);
  const aggregate = AGGREGATIONS.get(aggregationOf(xml) ?? '');
  const hasFallback = outputs.some(({ fallback }) => fallback);

  function hitOf(rule: number, entries: Rule['outputs'], scope: Scope): Hit {
    const values = outputs.map(({ conform }, column) => entries[column] && conform(entries[column](scope), scope));
    const rankOf = (output: Output, column: number) => {
      const rank = output.values?.(values[column] ?? null, scope) ?? 0;
      return rank < 0 ? Number.MAX_SAFE_INTEGER : rank;
    };
    return { rule, outputs: values, ranks: policy?.ranks ? outputs.map(rankOf) : [] };
  }

  function match(scope: Scope): Hit[] {
    const values = inputs.map(({ value }) => value(scope));
    const hits: Hit[] = [];
    let number = 0;
    at(
      () => `rule ${number} of "${id}"`,
      () => {
        for (const rule of rules) {
          number++;
          if (rule.tests.some((tests, column) => tests?.(values[column], scope) === -1)) continue;
          hits.push(hitOf(number, rule.outputs, scope));
          if (policy?.stopsAtFirst) return;
        }
      },
    );
    return hits;
  }

  const rowOf = (values: unknown[]): Row =>
    Object.fromEntries(
      outputs.flatMap(({ name }, column) => (values[column] === undefined ? [] : [[name, values[column]]])),
    );
  const resultOf = ({ outputs: values }: Hit): unknown =>
    outputs.length === 1 ? (values[0] ?? null) : rowOf(values.map((value) => value ?? null));

  return (scope) => {
    const hits = policy.choose(match(scope));
    const matchedRules = hits.map(({ rule }) => rule);
    if (hits.length === 0 && hasFallback) {
      const hit = hitOf(
        0,
        outputs.map(({ fallback }) => fallback),
        scope,
      );
      return { value: resultOf(hit), rows: [rowOf(hit.outputs)], isList: false, matchedRules };
    }
    if (hits.length === 0 && reading.dialect === 'camunda8')
      return { value: null, rows: [], isList: false, matchedRules };
    if (aggregate) {
      const value = aggregate(
        hits.map(resultOf).filter((output) => output !== null),
        reading.dialect,
      );
      return { value, rows: value === null ? [] : [rowOf([value])], isList: false, matchedRules };
    }
    const isList = policy.givesList === true;
    const counted = isList ? hits : hits.slice(0, 1);
    const results = counted.map(resultOf);
    const rows = counted.map((hit) => rowOf(hit.outputs));
    return { value: isList ? results : (results[0] ?? null), rows, isList, matchedRules };
  };
}

const policyOf = (xml: XmlElement): string => attribute(xml, 'hitPolicy') ?? 'UNIQUE';

/** Modellers leave it behind when the policy is changed. */
const aggregationOf = (xml: XmlElement): string | undefined =>
  policyOf(xml) === 'COLLECT' ? attribute(xml, 'aggregation') : undefined;

function faultOf(xml: XmlElement, policy: HitPolicy | undefined, outputs: Output[]): string | undefined {
  const aggregation = aggregationOf(xml);
  const names = new Set(outputs.map(({ name }) => name));
  if (!policy) return `its hit policy is none of ${[...HIT_POLICIES.keys()].join(', ')}`;
  if (outputs.length === 0) return 'it has no output';
  if (outputs.length > 1 && (names.has('') || names.size < outputs.length))
    return 'each output needs a name of its own';
  if (policy.ranks && !outputs.some(({ values }) => values))
    return 'its hit policy needs a list of output values to rank by';
  if (aggregation === undefined) return undefined;
  if (!AGGREGATIONS.has(aggregation)) return `its aggregation is none of ${[...AGGREGATIONS.keys()].join(', ')}`;
  return outputs.length > 1 ? 'it aggregates, and so can have only one output' : undefined;
}

function readInput(id: string, number: number, xml: XmlElement, reading: DmnReading): Input {
  const place = { id, setting: `input ${number}` };
  const expression = childNamed(xml, 'inputExpression');
  const logic = readLiteral(place, expression, reading) ?? (() => null);
  const conform = limited(
    readType(place, attribute(expression, 'typeRef'), reading, 'column'),
    readTests({ id, setting: `the values of input ${number}` }, enforced(xml, 'inputValues', reading), reading),
    'input',
  );
  const inputName = attribute(xml, 'camunda:inputVariable');
  // A column repeats a few texts many times.
  const known = new Map<string, Tests | undefined>();
  return {
    value: (scope) =>
      at(
        () => `input ${number} of "${id}"`,
        () => conform(logic(scope), scope),
      ),
    read(cellPlace, cell) {
      const key = `${attribute(cell, 'expressionLanguage')} ${textOf(cell, 'text') ?? ''}`;
      const tests = known.get(key) ?? readTests(cellPlace, cell, reading, inputName);
      if (tests !== refusedSetting) known.set(key, tests);
      return tests;
    },
  };
}

function readOutput(
  id: string,
  number: number,
  xml: XmlElement,
  policy: HitPolicy | undefined,
  reading: DmnReading,
): Output {
  const list = policy?.ranks ? childNamed(xml, 'outputValues') : enforced(xml, 'outputValues', reading);
  const values = readTests({ id, setting: `the values of output ${number}` }, list, reading);
  const type = readType({ id, setting: `output ${number}` }, attribute(xml, 'typeRef'), reading, 'column');
  return {
    name: nameOf(xml) ?? '',
    conform: limited(type, enforced(xml, 'outputValues', reading) && values, 'output'),
    values,
    fallback: readLiteral(
      { id, setting: `the default of output ${number}` },
      childNamed(xml, 'defaultOutputEntry'),
      reading,
    ),
  };
}

/** To the Camundas, such a list only fills a menu in the modeller. */
const enforced = (xml: XmlElement, list: string, { dialect }: DmnReading): XmlElement | undefined =>
  dialect === 'standard' ? childNamed(xml, list) : undefined;

const limited =
  (conform: Conform, values: Tests | undefined, side: string) =>
  (given: unknown, scope: Scope): unknown => {
    const value = conform(given);
    if (value === null || values?.(value, scope) !== -1) return value;
    throw new ExpressionError(`the value is not among the column's ${side} values`);
  };

function readRule(
  id: string,
  number: number,
  xml: XmlElement,
  inputs: Input[],
  outputs: Output[],
  reading: DmnReading,
): Rule {
  const [tests, entries] = [childrenNamed(xml, 'inputEntry'), childrenNamed(xml, 'outputEntry')];
  if (tests.length !== inputs.length || entries.length !== outputs.length) {
    refuse(
      { id, setting: `rule ${number}` },
      'it has not one entry for each column',
      'Add or remove entries.',
      reading,
    );
  }
  const place = (side: string, column: number) => ({ id, setting: `${side} ${column + 1} of rule ${number}` });
  return {
    tests: tests.map((cell, column) => inputs[column]?.read(place('input', column), cell)),
    outputs: entries.map((cell, column) => readLiteral(place('output', column), cell, reading)),
  };
}

export function writtenTable(xml: XmlElement): WrittenTable {
  const texts = (parent: XmlElement, name: string) =>
    childrenNamed(parent, name).map((cell) => textOf(cell, 'text') ?? '');
  const labelOf = (column: XmlElement) => attribute(column, 'label') ?? null;
  return {
    hitPolicy: [policyOf(xml), aggregationOf(xml) ?? []].flat().join(' '),
    inputs: childrenNamed(xml, 'input').map((each) => ({
      label: labelOf(each),
      expression: texts(each, 'inputExpression')[0] ?? '',
    })),
    outputs: childrenNamed(xml, 'output').map((each) => ({ label: labelOf(each), name: nameOf(each) ?? null })),
    rules: childrenNamed(xml, 'rule').map((rule) => ({
      id: attribute(rule, 'id') ?? null,
      inputs: texts(rule, 'inputEntry'),
      outputs: texts(rule, 'outputEntry'),
      annotation: [textOf(rule, 'description'), ...texts(rule, 'annotationEntry')].filter(Boolean).join('\n') || null,
    })),
  };
}
