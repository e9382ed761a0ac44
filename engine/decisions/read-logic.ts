import { FeelFunction, isFunction } from 'feelin';
import { ExpressionError } from '../expressions/expression.js';
import { loopOver } from '../expressions/feel/operators.js';
import { isContext } from '../expressions/feel/values.js';
import { currentEvaluation } from '../expressions/feel.js';
import { refusedSetting } from '../model/setting.js';
import { attribute, childNamed, childrenNamed, type XmlElement } from '../model/xml.js';
import { readLiteral } from './read-literal.js';
import { readTable } from './read-table.js';
import { type Conform, readType } from './read-type.js';
import { type DmnReading, nameOf, refuse, unsupported, variableOf } from './reading.js';
import { at, type Logic, type Scope, within } from './scope.js';

/** `id` is that of the decision or knowledge model around the box. */
type Reader = (id: string, xml: XmlElement, reading: DmnReading) => Logic;

/** What may stand beside an expression. Any other child is taken for one. */
const BESIDE_LOGIC = new Set([
  ...['description', 'extensionElements', 'question', 'allowedAnswers', 'variable', 'formalParameter', 'parameter'],
  ...['informationRequirement', 'knowledgeRequirement', 'authorityRequirement', 'binding'],
  ...[
    'supportedObjective',
    'impactedPerformanceIndicator',
    'decisionMaker',
    'decisionOwner',
    'usingProcess',
    'usingTask',
  ],
]);

export const boxesIn = (xml: XmlElement | undefined): XmlElement[] =>
  xml?.children.filter(({ name }) => !BESIDE_LOGIC.has(name)) ?? [];

const nothing: Logic = () => null;

export function readBox(id: string, xml: XmlElement, reading: DmnReading): Logic {
  const read = READERS.get(xml.name);
  if (!read) reading.findings.error(id, unsupported(id, `a <${xml.name}>`, 'Use a table or a literal expression.'));
  return read?.(id, xml, reading) ?? refusedSetting;
}

/** The one expression in an element, if it has any. */
export function boxIn(id: string, xml: XmlElement | undefined, reading: DmnReading): XmlElement | undefined {
  const [box, other] = boxesIn(xml);
  if (other) refuse({ id, setting: `the <${other.name}>` }, `a <${box?.name}> is there already`, 'Keep one.', reading);
  return box;
}

function readInside(id: string, xml: XmlElement | undefined, reading: DmnReading): Logic {
  const box = boxIn(id, xml, reading);
  return box ? readBox(id, box, reading) : nothing;
}

export const readVariableType = (id: string, xml: XmlElement, reading: DmnReading): Conform =>
  readType({ id, setting: `"${variableOf(xml)}"` }, attribute(childNamed(xml, 'variable'), 'typeRef'), reading);

/** A function that checks the number and the types of its arguments. */
export function functionOf(
  id: string,
  parameters: readonly { name: string; conform: Conform }[],
  body: (given: Map<string, unknown>) => unknown,
): FeelFunction {
  const call = (...values: unknown[]) => {
    if (values.length < parameters.length) throw new ExpressionError('it was called with too few arguments');
    return body(new Map(parameters.map(({ name, conform }, index) => [name, conform(values[index] ?? null)])));
  };
  return new FeelFunction(
    (...values) =>
      at(
        () => `"${id}"`,
        () => call(...values),
      ),
    parameters.map(({ name }) => name),
  );
}

export const readFunction: Reader = (id, xml, reading) => {
  const kind = attribute(xml, 'kind') ?? 'FEEL';
  if (kind !== 'FEEL') {
    reading.findings.error(
      id,
      unsupported(id, `a function in ${kind}`, "Write it in FEEL, or call one of the project's functions."),
    );
  }
  const parameters = childrenNamed(xml, 'formalParameter').map((each) => {
    const name = nameOf(each) ?? '';
    return { name, conform: readType({ id, setting: `the parameter "${name}"` }, attribute(each, 'typeRef'), reading) };
  });
  const body = readInside(id, xml, reading);
  const box = boxesIn(xml)[0];
  const typeRef = box?.name === 'literalExpression' ? attribute(box, 'typeRef') : undefined;
  const conform = readType({ id, setting: 'the result' }, typeRef, reading);
  reading.canRunAway = true;
  return (scope) => functionOf(id, parameters, (given) => conform(body(within(scope, given))));
};

const readContext: Reader = (id, xml, reading) => {
  const entries = childrenNamed(xml, 'contextEntry').map((entry) => ({
    name: nameOf(childNamed(entry, 'variable')),
    logic: readInside(id, entry, reading),
    conform: readVariableType(id, entry, reading),
  }));
  const names = new Set(entries.map(({ name }) => name));
  if (names.size < entries.length || entries.slice(0, -1).some(({ name }) => name === undefined)) {
    refuse({ id, setting: 'a context' }, 'each entry but the last needs a name of its own', 'Rename one.', reading);
  }
  // Each entry may double the one before.
  reading.canRunAway = true;
  return (outer) => {
    const values = new Map<string, unknown>();
    const scope = within(outer, values);
    for (const { name, logic, conform } of entries) {
      if (name === undefined) return logic(scope);
      values.set(
        name,
        at(
          () => `the entry "${name}" of "${id}"`,
          () => conform(logic(scope)),
        ),
      );
    }
    return Object.fromEntries(values);
  };
};

const readInvocation: Reader = (id, xml, reading) => {
  const callee = readInside(id, xml, reading);
  const bindings = childrenNamed(xml, 'binding').map(
    (each) => [nameOf(childNamed(each, 'parameter')) ?? '', readInside(id, each, reading)] as const,
  );
  return (scope) => {
    const called = callee(scope);
    if (!isFunction(called)) throw new ExpressionError('what it invokes is no function');
    const [stray] = bindings.find(([name]) => !called.parameterNames.includes(name)) ?? [];
    if (stray !== undefined) throw new ExpressionError(`what it invokes has no parameter "${stray}"`);
    return called.invoke(Object.fromEntries(bindings.map(([name, logic]) => [name, logic(scope)])));
  };
};

const readItems = (id: string, xml: XmlElement, reading: DmnReading): Logic[] =>
  boxesIn(xml).map((box) => readBox(id, box, reading));

const readList: Reader = (id, xml, reading) => {
  const items = readItems(id, xml, reading);
  return (scope) => items.map((item) => item(scope));
};

const readRelation: Reader = (id, xml, reading) => {
  const columns = childrenNamed(xml, 'column').map((column) => nameOf(column) ?? '');
  const rows = childrenNamed(xml, 'row').map((row) => readItems(id, row, reading));
  if (rows.some((row) => row.length !== columns.length)) {
    refuse({ id, setting: 'a relation' }, 'a row has not one cell for each column', 'Add or remove cells.', reading);
  }
  return (scope) => rows.map((row) => Object.fromEntries(row.map((cell, index) => [columns[index], cell(scope)])));
};

const readPart = (id: string, xml: XmlElement, part: string, reading: DmnReading): Logic =>
  readInside(id, childNamed(xml, part), reading);

function readCondition(id: string, xml: XmlElement, part: string, reading: DmnReading): (scope: Scope) => boolean {
  const logic = readPart(id, xml, part, reading);
  return (scope) => {
    const result = logic(scope) ?? false;
    if (typeof result !== 'boolean') throw new ExpressionError(`its "${part}" gave neither true nor false`);
    return result;
  };
}

const readConditional: Reader = (id, xml, reading) => {
  const holds = readCondition(id, xml, 'if', reading);
  const [whenTrue, whenFalse] = [readPart(id, xml, 'then', reading), readPart(id, xml, 'else', reading)];
  return (scope) => (holds(scope) ? whenTrue : whenFalse)(scope);
};

/** Gives each item of the box's `in`, with the scope of its round. A filter also sees the item's fields. */
function readRounds(id: string, xml: XmlElement, reading: DmnReading) {
  const collection = readPart(id, xml, 'in', reading);
  const name = attribute(xml, 'iteratorVariable') ?? 'item';
  reading.canRunAway = true;
  return (outer: Scope) => {
    const items = loopOver(collection(outer), undefined, currentEvaluation().allowance);
    if (!Array.isArray(items)) throw new ExpressionError('its "in" gave no list');
    return items.map((item) => {
      const fields = xml.name === 'filter' && isContext(item) ? Object.entries(item) : [];
      return { item, scope: within(outer, new Map([[name, item], ...fields])) };
    });
  };
}

const readFor: Reader = (id, xml, reading) => {
  const [rounds, body] = [readRounds(id, xml, reading), readPart(id, xml, 'return', reading)];
  return (outer) => {
    const partial: unknown[] = [];
    const soFar = new Map([['partial', partial]]);
    for (const { scope } of rounds(outer)) partial.push(body(within(scope, soFar)));
    return partial;
  };
};

const testing =
  (part: string, conclude: (passed: unknown[], count: number) => unknown): Reader =>
  (id, xml, reading) => {
    const [rounds, holds] = [readRounds(id, xml, reading), readCondition(id, xml, part, reading)];
    return (outer) => {
      const all = rounds(outer);
      return conclude(
        all.filter(({ scope }) => holds(scope)).map(({ item }) => item),
        all.length,
      );
    };
  };

const READERS = new Map(
  Object.entries<Reader>({
    literalExpression: (id, xml, reading) => readLiteral({ id, setting: 'an expression' }, xml, reading) ?? nothing,
    decisionTable(id, xml, reading) {
      const table = readTable(id, xml, reading);
      return (scope) => table(scope).value;
    },
    context: readContext,
    invocation: readInvocation,
    functionDefinition: readFunction,
    list: readList,
    relation: readRelation,
    conditional: readConditional,
    for: readFor,
    filter: testing('match', (passed) => passed),
    some: testing('satisfies', (passed) => passed.length > 0),
    every: testing('satisfies', (passed, count) => passed.length === count),
  }),
);
