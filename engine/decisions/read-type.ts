import { isFunction } from 'feelin';
import { ExpressionError } from '../expressions/expression.js';
import { isContext } from '../expressions/feel/values.js';
import type { SettingAt } from '../model/setting.js';
import { attribute, childNamed, childrenNamed, isTrue, textOf, type XmlElement } from '../model/xml.js';
import { BUILT_IN_TYPES, CAMUNDA_7_TYPES, type Convert } from './built-in-types.js';
import { readTests } from './read-tests.js';
import { type DmnReading, nameOf, refuse } from './reading.js';

/** Gives the value as its type has it, or throws. Null has every type. */
export type Conform = (value: unknown) => unknown;

const asItIs = (value: unknown) => value;

/** Each item definition is compiled once, and before any logic. */
const compiledItems = new WeakMap<XmlElement, Convert>();

export function readType(
  place: SettingAt,
  typeRef: string | undefined,
  reading: DmnReading,
  site: 'column' | 'variable' = 'variable',
): Conform {
  if (typeRef === undefined) return asItIs;
  const convert = orNull(typeNamed(place, typeRef, reading));
  // Camunda 8 checks no column, and its modeller makes each a string until told otherwise.
  if (site === 'column' && reading.dialect === 'camunda8') return (value) => convert(value) ?? value;
  return (value) => {
    let converted = convert(value);
    // In DMN, a value and a list of just that value stand for each other.
    if (converted === undefined && Array.isArray(value) && value.length === 1) converted = convert(value[0]);
    if (converted === undefined) converted = convert([value]);
    if (converted === undefined) throw new ExpressionError(`the value is not of the type "${typeRef}"`);
    return converted;
  };
}

/** Compiles the file's item definitions, and gives `instance of` for each, by its name. */
export function readItemDefinitions(reading: DmnReading): Map<string, (value: unknown) => boolean> {
  const tests = new Map<string, (value: unknown) => boolean>();
  const sound = new Set<XmlElement>();
  for (const [name, xml] of reading.itemDefinitions) {
    const place = { id: attribute(xml, 'id') ?? name, setting: `the type "${name}"` };
    if (isCircular(xml, sound, reading)) refuse(place, 'it is defined as itself', 'Base it on another type.', reading);
    const convert = readItem(place, xml, reading);
    compiledItems.set(xml, convert);
    tests.set(name, (value) => value !== null && convert(value) === value);
  }
  return tests;
}

/** A list or a structure may well contain its own type. */
function isCircular(start: XmlElement, met: Set<XmlElement>, reading: DmnReading): boolean {
  const chain = new Set<XmlElement>();
  let xml: XmlElement | undefined = start;
  for (; xml && !met.has(xml) && !isCollection(xml); xml = itemNamed(baseOf(xml) ?? '', reading)) {
    met.add(xml);
    chain.add(xml);
  }
  return xml !== undefined && chain.has(xml);
}

const isCollection = (xml: XmlElement): boolean => isTrue(attribute(xml, 'isCollection'));
const baseOf = (xml: XmlElement): string | undefined => textOf(xml, 'typeRef') ?? attribute(xml, 'typeRef');

/** DMN 1.1 writes a namespace prefix before a type. */
const withoutPrefix = (typeRef: string): string => typeRef.replace(/^[\w.-]+:/, '').replace(/\s+/g, ' ');

const itemNamed = (typeRef: string, { itemDefinitions }: DmnReading) => itemDefinitions.get(withoutPrefix(typeRef));

const orNull =
  (convert: Convert): Convert =>
  (value) =>
    value === null ? null : convert(value);

function typeNamed({ id, setting }: SettingAt, typeRef: string, reading: DmnReading): Convert {
  const item = typeRef.startsWith('feel:') ? undefined : itemNamed(typeRef, reading);
  if (item) return (value) => compiledItems.get(item)?.(value);
  const builtIn = reading.dialect === 'camunda7' ? CAMUNDA_7_TYPES : BUILT_IN_TYPES;
  const convert = builtIn.get(withoutPrefix(typeRef).toLowerCase());
  if (convert) return convert;
  reading.findings.warn(id, {
    code: 'SETTING_IGNORED',
    message: `In "${id}", ${setting} names the type "${typeRef.slice(0, 255)}", which is unknown, so any value is taken.`,
    fix: 'Name a type of FEEL or an item definition of this file.',
  });
  return asItIs;
}

function readItem(place: SettingAt, xml: XmlElement, reading: DmnReading): Convert {
  const constrained = (convert: Convert, constraint: string): Convert => {
    const tests = readTests(place, childNamed(xml, constraint), reading);
    return (value) => {
      const converted = convert(value);
      return converted === undefined || tests?.(converted, () => undefined) === -1 ? undefined : converted;
    };
  };
  const element = constrained(readElement(place, xml, reading), 'allowedValues');
  return constrained(isCollection(xml) ? listOf(orNull(element)) : element, 'typeConstraint');
}

function readElement(place: SettingAt, xml: XmlElement, reading: DmnReading): Convert {
  if (childNamed(xml, 'functionItem')) return (value) => (isFunction(value) ? value : undefined);
  const components = childrenNamed(xml, 'itemComponent').map(
    (each) => [nameOf(each) ?? '', orNull(readItem(place, each, reading))] as const,
  );
  if (components.length === 0) return typeNamed(place, baseOf(xml) ?? 'Any', reading);
  return (value) => {
    if (!isContext(value)) return undefined;
    const fields = components.map(
      ([name, convert]) => [name, convert(Object.hasOwn(value, name) ? value[name] : null)] as const,
    );
    if (fields.some(([, field]) => field === undefined)) return undefined;
    return fields.every(([name, field]) => field === value[name]) ? value : { ...value, ...Object.fromEntries(fields) };
  };
}

const listOf =
  (convert: Convert): Convert =>
  (value) => {
    const items = Array.isArray(value) ? value.map((item) => convert(item)) : undefined;
    if (!items || items.includes(undefined)) return undefined;
    return items.every((item, index) => item === (value as unknown[])[index]) ? value : items;
  };
