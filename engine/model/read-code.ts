import type { Failure } from '../contract.js';
import { type Compilation, type Expression, ExpressionError } from '../expressions/expression.js';
import { compileFeel, namesFeel } from '../expressions/feel.js';
import { callFunction } from '../expressions/functions.js';
import { compileJavaScript } from '../expressions/javascript/compile.js';
import { compileJuel, hasJuel } from '../expressions/juel/compile.js';
import { addFirst } from '../groups.js';
import type { Reading } from './reading.js';
import { compile, type Setting, type SettingAt, typed, unlessUnknown } from './setting.js';
import { BOOLEAN } from './setting-types.js';
import { attribute, descendantsOf, type XmlElement } from './xml.js';

const JAVASCRIPT = /^((text|application)\/)?(javascript|js|ecmascript|graal\.js|nashorn)$/i;
/** XPath is BPMN's default, and tools write it out whatever the text is in. */
const NO_PARTICULAR_LANGUAGE = /^juel$|\/XPath$/i;
const JAVA_CLASS = /\b(Java\.type|Packages\.|java\.(lang|util|text|time|io|math)\.)/;

export interface Script {
  readonly language: string | undefined;
  readonly source: string;
  /** A file that Camunda would load in place of the source. */
  readonly resource: string | undefined;
}

export const scriptIn = (xml: XmlElement): Script => ({
  language: attribute(xml, 'scriptFormat') ?? attribute(xml, 'language'),
  source: xml.text.trim(),
  resource: attribute(xml, 'resource') ?? attribute(xml, 'camunda:resource'),
});

export const hasJavaScript = (definitions: XmlElement): boolean =>
  descendantsOf(definitions).some((xml) => JAVASCRIPT.test(scriptIn(xml).language ?? ''));

/** Undefined if the project must supply it: it is in a file, or in a language that the engine does not run. */
export function compileScript(place: SettingAt, script: Script, reading: Reading): Expression | undefined {
  const { language = 'juel', source, resource } = script;
  if (resource) return undefined;
  if (namesFeel(language)) return compile(place, source.replace(/^=/, ''), compileFeel, reading);
  if (NO_PARTICULAR_LANGUAGE.test(language)) return compile(place, source, compileJuel, reading);
  if (!JAVASCRIPT.test(language)) return undefined;
  if (JAVA_CLASS.test(source)) reading.findings.warn(place.id, usesJava(place));
  return compile(place, source, compileJavaScript, reading);
}

/** What the project calls the handler or function that stands in for a script. */
export const standInName = ({ resource }: Script, { processId }: Reading, ...path: string[]): string =>
  resource ?? [processId, ...path].join('.');

/** A script that gives a value. Its stand-in is a function of the variables in sight. */
export function readValueScript(place: SettingAt, script: Script, path: string[], reading: Reading): Expression {
  const compiled = compileScript(place, script, reading);
  if (compiled) return compiled;
  const name = standInName(script, reading, ...path);
  addFirst(reading.needs.functions, name, place.id);
  return (environment) => callFunction(name, [environment.variables()], environment);
}

/** One of BPMN's own expressions, such as a condition. Its language is named on it, shown by it, or the file's. */
export function readFormalExpression(
  place: SettingAt,
  xml: XmlElement,
  reading: Reading,
  juel = compileJuel,
): Expression {
  const script = scriptIn(xml);
  if (script.resource || !NO_PARTICULAR_LANGUAGE.test(script.language ?? 'juel')) {
    return readValueScript(place, script, [place.id], reading);
  }
  const isFeelFile = !script.language && namesFeel(reading.expressionLanguage ?? '');
  return compile(
    place,
    script.source,
    (source, compilation) => compileAsWritten(source, compilation, isFeelFile, juel),
    reading,
  );
}

/** One that is checked long before all its variables are set. It is false until then, also where FEEL gives null. */
export function readWatchedCondition(
  place: SettingAt,
  xml: XmlElement,
  reading: Reading,
  juel = compileJuel,
): Setting<boolean> {
  const expression = unlessUnknown(readFormalExpression(place, xml, reading, juel), false);
  return typed(place, BOOLEAN, (environment) => expression(environment) ?? false);
}

function compileAsWritten(
  source: string,
  compilation: Compilation,
  isFeelFile: boolean,
  juel: typeof compileJuel,
): Expression {
  if (source === '') throw new ExpressionError('it is empty');
  if (source.startsWith('=')) return compileFeel(source.slice(1), compilation);
  if (hasJuel(source)) return juel(source, compilation);
  if (isFeelFile || /^(true|false|\d+)$/.test(source)) return compileFeel(source, compilation);
  throw new ExpressionError('it neither starts with "=" nor contains "${…}"');
}

const usesJava = ({ id, setting }: SettingAt): Failure => ({
  code: 'SCRIPT_USES_JAVA',
  message: `The ${setting} of "${id}" names a Java class. Scripts have none here, so it fails when it gets that far.`,
  fix: 'Write that part in plain JavaScript, or move it to a handler.',
});
