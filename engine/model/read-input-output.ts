import type { Expression } from '../expressions/expression.js';
import { compileJuel } from '../expressions/juel/compile.js';
import type { Json } from '../json.js';
import type { TokenEnvironment } from '../run/environment.js';
import { checkParts } from './check-parts.js';
import { type Mappings, noTarget } from './mappings.js';
import type { Effect } from './model.js';
import { readValueScript, scriptIn } from './read-code.js';
import type { Reading } from './reading.js';
import { compile, guarded, type SettingAt, typed, unlessUnknown } from './setting.js';
import { TEXT } from './setting-types.js';
import { attribute, childNamed, childrenNamed, type XmlElement } from './xml.js';

interface Parameter {
  readonly name: string;
  readonly value: Expression;
  /** Undefined if it reads a variable that is not set. */
  readonly valueIfKnown: (environment: TokenEnvironment) => Json | undefined;
}

/** Camunda 7's. Its outputs are also mapped when the element is interrupted, but a missing variable then fails nothing. */
export function readInputOutput(id: string, xml: XmlElement, reading: Reading): Mappings & { onInterrupt: Effect[] } {
  const { inputs, outputs } = readParameters(id, xml, reading);
  return {
    inputs: inputs.length > 0 ? [(environment) => setInputs(inputs, environment)] : [],
    outputs: outputs.map(
      ({ name, value }) =>
        (environment) =>
          environment.outer().set(name, value(environment)),
    ),
    onInterrupt: outputs.map(({ name, valueIfKnown }) => (environment) => {
      const value = valueIfKnown(environment);
      if (value !== undefined) environment.outer().set(name, value);
    }),
  };
}

/** Each reads the variables outside, even one that an earlier input is to hide. Other earlier inputs are in sight. */
export function setInputs(inputs: readonly Parameter[], environment: TokenEnvironment): void {
  const hiding: [string, Json][] = [];
  for (const { name, value } of inputs) {
    if (environment.variable(name) === undefined) environment.setLocal(name, value(environment));
    else hiding.push([name, value(environment)]);
  }
  for (const [name, value] of hiding) environment.setLocal(name, value);
}

export function readParameters(id: string, owner: XmlElement, reading: Reading): Record<keyof Mappings, Parameter[]> {
  const xml = childNamed(owner, 'camunda:inputOutput');
  if (xml) checkParts(id, xml, ['camunda:inputParameter', 'camunda:outputParameter'], reading.findings);
  const read = (side: 'input' | 'output'): Parameter[] =>
    childrenNamed(xml, `camunda:${side}Parameter`).map((parameter) => {
      const name = attribute(parameter, 'name') ?? '';
      if (!name) reading.findings.error(id, noTarget(id));
      const place = { id, setting: `${side} "${name}"` };
      const value = readValue(place, name, parameter, reading);
      const source = (parameter.children.length === 0 && parameter.text.trim()) || undefined;
      reading.wiring.wires.push({ elementId: id, kind: side, target: [name], source });
      return { name, value: guarded(place, value), valueIfKnown: guarded(place, unlessUnknown(value, undefined)) };
    });
  return { inputs: read('input'), outputs: read('output') };
}

/** The content of a parameter, of a list's value or of a map's entry. */
function readValue(place: SettingAt, name: string, xml: XmlElement, reading: Reading): Expression {
  const [part] = xml.children;
  if (part) return readPart(place, name, part, reading);
  return xml.text.trim() ? compile(place, xml.text.trim(), compileJuel, reading) : () => null;
}

function readPart(place: SettingAt, name: string, xml: XmlElement, reading: Reading): Expression {
  if (xml.name === 'camunda:script') return readValueScript(place, scriptIn(xml), [place.id, name], reading);
  if (xml.name === 'camunda:list') {
    const items = xml.children.map((item, index) => readPart(place, `${name}.${index}`, item, reading));
    return (environment) => items.map((item) => item(environment));
  }
  if (xml.name !== 'camunda:map') return readValue(place, name, xml, reading);
  const entries = xml.children.map((entry) => {
    const key = attribute(entry, 'key') ?? '';
    const value = readValue(place, `${name}.${key}`, entry, reading);
    return { key: typed(place, TEXT, compile(place, key, compileJuel, reading)), value };
  });
  return (environment) => Object.fromEntries(entries.map(({ key, value }) => [key(environment), value(environment)]));
}
