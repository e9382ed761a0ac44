import { type Compilation, ExpressionError } from '../expressions/expression.js';
import { feelToJson } from '../expressions/feel/values.js';
import { compileFeelTerm, currentEvaluation, namesFeel } from '../expressions/feel.js';
import { compileJuel, hasJuel } from '../expressions/juel/compile.js';
import type { SettingAt } from '../model/setting.js';
import { attribute, textOf, type XmlElement } from '../model/xml.js';
import { environmentWith } from './environments.js';
import { compileAt, type DmnReading } from './reading.js';
import type { Logic } from './scope.js';

/** Most cells are such a constant, and FEEL's parser would take a hundred times as long over it. */
const CONSTANT = /^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?|"[^"\\\p{Cc}]*"|true|false|null)$/u;

/** Undefined if it has no text. */
export function readLiteral(place: SettingAt, xml: XmlElement | undefined, reading: DmnReading): Logic | undefined {
  const source = xml && textOf(xml, 'text');
  if (!xml || source === undefined) return undefined;
  return compileAt(place, source, reading, (compilation) =>
    isJuel(xml, source, reading) ? juelLogic(source, compilation) : feelLogic(source, compilation, reading).logic,
  );
}

/** Throws if the language is neither JUEL nor FEEL. */
export function isJuel(xml: XmlElement, source: string, reading: DmnReading): boolean {
  const own = attribute(xml, 'expressionLanguage');
  const language = own ?? reading.expressionLanguage ?? 'feel';
  if (/^juel$/i.test(language)) return true;
  // JUEL was Camunda's default up to 7.12, and no FEEL begins so.
  if (namesFeel(language)) return own === undefined && hasJuel(source.slice(0, 2));
  throw new ExpressionError(`it is in the language "${language.slice(0, 100)}", which decisions cannot use`);
}

export function feelLogic(
  source: string,
  compilation: Compilation,
  reading: DmnReading,
): { logic: Logic; names: readonly string[] } {
  if (CONSTANT.test(source)) {
    const value = JSON.parse(source);
    return { logic: () => value, names: [] };
  }
  const { names, canRunAway, evaluate } = compileFeelTerm(source, compilation, reading.declared);
  reading.canRunAway ||= canRunAway;
  const logic: Logic = (scope) => {
    const work = () => evaluate(...names.map((name) => scope(name) ?? null)) ?? null;
    return currentEvaluation().environment.budget.meter(work);
  };
  return { logic, names };
}

/** In a decision, JUEL needs no `${…}` around it. */
export function juelLogic(source: string, compilation: Compilation): Logic {
  const expression = compileJuel(hasJuel(source) ? source : `\${${source}}`, compilation);
  return (scope) => {
    function variable(name: string) {
      const value = scope(name);
      return value === undefined ? undefined : feelToJson(value);
    }
    return expression(environmentWith(variable, currentEvaluation().environment));
  };
}
