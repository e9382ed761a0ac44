import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SaxesParser } from 'saxes';
import type { Decision } from '../../engine/decisions/decision.js';
import { type Json, readModelFile, StretchFailed } from '../../engine/index.js';
import { isObject } from '../../engine/json-values.js';
import { attribute, childNamed, childrenNamed, isTrue, type XmlElement } from '../../engine/model/xml.js';
import { environmentOf } from '../expressions/environment.js';

export interface Verdict {
  suite: string;
  id: string;
  expectsError: boolean;
  /** Undefined if it passed. */
  fault: string | undefined;
}

/** Runs every test case of the DMN TCK that is in the folders of this one. */
export async function runTck(level: string): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const suite of readdirSync(level)) {
    for (const file of readdirSync(join(level, suite)).filter((name) => name.endsWith('.xml'))) {
      const cases = parse(readFileSync(join(level, suite, file), 'utf8'));
      const model = childNamed(cases, 'modelName')?.text.trim() ?? `${suite}.dmn`;
      const { decisions, errors } = await readModelFile(readFileSync(join(level, suite, model)), async () => undefined);
      for (const testCase of childrenNamed(cases, 'testCase')) {
        const results = childrenNamed(testCase, 'resultNode');
        verdicts.push({
          suite,
          id: attribute(testCase, 'id') ?? '',
          expectsError: results.some(isErrorResult),
          // A refused file fails all its cases, even those that expect an error.
          fault: errors[0]?.message ?? results.map((result) => faultOf(testCase, result, decisions)).find(Boolean),
        });
      }
    }
  }
  return verdicts;
}

const isErrorResult = (result: XmlElement): boolean => isTrue(attribute(result, 'errorResult'));

function faultOf(testCase: XmlElement, result: XmlElement, decisions: Decision[]): string | undefined {
  const [service, name = ''] = [attribute(testCase, 'invocableName'), attribute(result, 'name')];
  const decision = decisions.find((each) => each.name === (service ?? name));
  if (!decision) return `there is no decision "${service ?? name}"`;
  const inputs = childrenNamed(testCase, 'inputNode').map((input) => [attribute(input, 'name'), jsonOf(input)]);
  const expected = jsonOf(childNamed(result, 'expected'));
  try {
    const { value } = decision.evaluate(environmentOf(Object.fromEntries(inputs)));
    const hasSeveralOutputs = service !== undefined && childrenNamed(testCase, 'resultNode').length > 1;
    const actual = hasSeveralOutputs && isObject(value) ? value[name] : value;
    return isAsExpected(actual, expected)
      ? undefined
      : `gave ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`;
  } catch (error) {
    if (!(error instanceof StretchFailed)) throw error;
    // In DMN the value of an error is null, so either will do. Where no error is expected, a failure is a fault.
    return isErrorResult(result) && expected === null ? undefined : error.message;
  }
}

/** Numbers here are binary, and those of the kit decimal. */
const TOLERANCE = 1e-8;

function isAsExpected(actual: Json | undefined, expected: Json | undefined): boolean {
  if (typeof actual === 'number' && typeof expected === 'number') return Math.abs(actual - expected) < TOLERANCE;
  if (typeof actual === 'string' && typeof expected === 'string') return inUtc(actual) === inUtc(expected);
  if (typeof actual !== 'object' || typeof expected !== 'object' || !actual || !expected) return actual === expected;
  const keys = Object.keys(expected);
  return (
    Array.isArray(actual) === Array.isArray(expected) &&
    Object.keys(actual).length === keys.length &&
    keys.every((key) => isAsExpected(actual[key], expected[key]))
  );
}

const inUtc = (text: string): string => text.replace(/(?<=\d\d:\d\d:[\d.]+)[+-]00:00$/, 'Z');

/** As a dossier would hold it: a date, a time or a duration is text. */
function jsonOf(xml: XmlElement | undefined): Json {
  const [value, list, components] = [
    childNamed(xml, 'value'),
    childNamed(xml, 'list'),
    childrenNamed(xml, 'component'),
  ];
  if (!xml || [xml, value, list].some((each) => isTrue(attribute(each, 'nil')))) return null;
  if (list) return childrenNamed(list, 'item').map(jsonOf);
  if (!value) return Object.fromEntries(components.map((each) => [each.attributes.get('name'), jsonOf(each)]));
  const type = attribute(value, 'type')?.split(':').at(-1) ?? 'string';
  if (type === 'string') return value.text;
  if (type === 'boolean') return isTrue(value.text.trim());
  if (type === 'duration') return shortest(value.text.trim());
  return /^(date|time|dateTime)$/.test(type) ? value.text.trim() : Number(value.text);
}

/** `P1Y0M` and `P1Y` are one value. */
function shortest(duration: string): string {
  const short = duration.replace(/(?<=[A-Z])0+[YMDHS]/g, '').replace(/T$/, '');
  if (!short.endsWith('P')) return short;
  return /[DT]/.test(duration) ? 'PT0S' : 'P0M';
}

function parse(xml: string): XmlElement {
  const parser = new SaxesParser({ xmlns: true });
  const open: XmlElement[] = [{ name: '', attributes: new Map(), children: [], text: '' }];
  parser.on('opentag', ({ local, attributes }) => {
    const named = new Map(Object.values(attributes).map((each) => [each.local, each.value]));
    const element = { name: local, attributes: named, children: [], text: '' };
    open.at(-1).children.push(element);
    open.push(element);
  });
  parser.on('closetag', () => open.pop());
  for (const event of ['text', 'cdata'] as const) parser.on(event, (text) => (open.at(-1).text += text));
  parser.write(xml).close();
  return open[0].children[0];
}
