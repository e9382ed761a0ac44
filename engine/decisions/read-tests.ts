import { isRange } from 'feelin';
import type { Compilation } from '../expressions/expression.js';
import { isEqual } from '../expressions/feel/equality.js';
import { ORDERINGS } from '../expressions/feel/ordering.js';
import { splitUnaryTests, type UnaryTest } from '../expressions/feel/unary-tests.js';
import { whileCompiling } from '../expressions/feel.js';
import type { SettingAt } from '../model/setting.js';
import { textOf, type XmlElement } from '../model/xml.js';
import { feelLogic, isJuel, juelLogic } from './read-literal.js';
import { compileAt, type DmnReading } from './reading.js';
import type { Scope } from './scope.js';

/** The position of the first of a cell's tests that the value passes, or -1. A negation counts as one test. */
export type Tests = (value: unknown, scope: Scope) => number;

/** Null if the two cannot be compared. */
type Test = (value: unknown, scope: Scope) => boolean | null;

/** Undefined if any value passes. `inputName` is Camunda's other name for `?`. */
export function readTests(
  place: SettingAt,
  xml: XmlElement | undefined,
  reading: DmnReading,
  inputName = 'cellInput',
): Tests | undefined {
  const source = xml && textOf(xml, 'text');
  if (!xml || source === undefined || source === '-') return undefined;
  return compileAt(place, source, reading, (compilation): Tests => {
    const tests = isJuel(xml, source, reading)
      ? [juelTest(source, compilation)]
      : feelTests(source, inputName, compilation, reading);
    return (value, outer) => {
      const scope: Scope = (name) => (name === '?' || name === inputName ? value : outer(name));
      return tests.findIndex((test) => test(value, scope) === true);
    };
  });
}

function juelTest(source: string, compilation: Compilation): Test {
  const logic = juelLogic(source, compilation);
  return (_, scope) => logic(scope) === true;
}

function feelTests(source: string, inputName: string, compilation: Compilation, reading: DmnReading): Test[] {
  function compile(test: UnaryTest): Test {
    if ('bounds' in test) {
      const bounds = test.bounds.map(({ operator, source }): Test => {
        const [{ logic }, compare] = [feelLogic(source, compilation, reading), COMPARISONS.get(operator) ?? isEqual];
        return (value, scope) => compare(value, logic(scope));
      });
      return (value, scope) => allOf(bounds.map((bound) => bound(value, scope)));
    }
    const { logic, names } = feelLogic(test.source, compilation, reading);
    const namesInput = names.includes('?') || names.includes(inputName);
    return (value, scope) => {
      const result = logic(scope);
      if (typeof result !== 'boolean') return namesInput ? null : fits(value, result);
      if (namesInput) return result;
      // A condition on other variables counts as it is. The Camundas take one that holds even where the input is false.
      const isCondition =
        names.length > 0 && (typeof value !== 'boolean' || (result && reading.dialect !== 'standard'));
      return isCondition ? result : isEqual(value, result);
    };
  }

  const split = whileCompiling(compilation, () => splitUnaryTests(source, reading.declared));
  const tests = split.tests.map(compile);
  return split.isNegated ? [(value, scope) => tests.every((test) => test(value, scope) === false)] : tests;
}

const allOf = (results: (boolean | null)[]): boolean | null =>
  results.includes(null) ? null : !results.includes(false);

function isUnequal(left: unknown, right: unknown): boolean | null {
  const result = isEqual(left, right);
  return result === null ? null : !result;
}

const COMPARISONS = new Map([...ORDERINGS, ['!=', isUnequal]]);

/** For an expression that does not name the input. */
function fits(value: unknown, expected: unknown): boolean | null {
  if (isRange(expected)) return expected.includes(value);
  if (!Array.isArray(expected)) return isEqual(value, expected);
  return isEqual(value, expected) === true || expected.some((item) => fits(value, item) === true);
}
