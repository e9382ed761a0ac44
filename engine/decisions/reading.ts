import type { Failure } from '../contract.js';
import { type Compilation, ExpressionError } from '../expressions/expression.js';
import type { Declared } from '../expressions/feel/declared.js';
import type { TimeBudget } from '../expressions/time-budget.js';
import { addFirst } from '../groups.js';
import type { Findings } from '../model/findings.js';
import { checkLength, refusedSetting, type SettingAt } from '../model/setting.js';
import { attribute, childNamed, descendantsOf, type XmlElement } from '../model/xml.js';

/** Whose rules a file follows where they differ. Its modeller says which. */
export type Dialect = 'camunda7' | 'camunda8' | 'standard';

/** What the readers of one DMN file share. */
export interface DmnReading {
  readonly findings: Findings;
  readonly budget: TimeBudget;
  readonly dialect: Dialect;
  /** For expressions that name none. */
  readonly expressionLanguage: string | undefined;
  readonly declared: Declared;
  readonly itemDefinitions: ReadonlyMap<string, XmlElement>;
  readonly functions: Map<string, string>;
  /** Whether some of the file's logic needs a watchdog. One then serves a whole evaluation. */
  canRunAway: boolean;
}

/** FEEL takes any run of white space in a name for one space. */
export const nameOf = (xml: XmlElement | undefined): string | undefined => attribute(xml, 'name')?.replace(/\s+/g, ' ');

/** What expressions call a decision, an input, a knowledge model or an entry. */
export const variableOf = (xml: XmlElement): string =>
  nameOf(childNamed(xml, 'variable')) ?? nameOf(xml) ?? attribute(xml, 'id') ?? '';

export function declaredIn(definitions: XmlElement, dialect: Dialect): Declared {
  const all = descendantsOf(definitions);
  const namesOf = (kinds: RegExp, read: typeof variableOf | typeof nameOf) =>
    all.flatMap((xml) => (kinds.test(xml.name) && read(xml)) || []);
  const functions = namesOf(/^(businessKnowledgeModel|decisionService)$/, variableOf);
  const values = [
    ...namesOf(/^(decision|inputData|contextEntry)$/, variableOf),
    ...namesOf(/^formalParameter$/, nameOf),
    ...all.flatMap((xml) => attribute(xml, 'iteratorVariable') ?? []),
  ];
  const fields = namesOf(/^(itemComponent|output|column)$/, nameOf);
  // To the Camundas a decision's name is a label, and `a-b` a difference.
  const phrases = dialect === 'standard' ? [...functions, ...values, ...fields] : functions;
  return {
    functions: new Set(functions),
    values: new Set(dialect === 'camunda7' ? [] : values),
    phrases: new Set([
      '?',
      ...phrases.filter((name) => /^[\p{L}_][^`"]*$/u.test(name) && /[^\p{L}\p{N}_]/u.test(name)),
    ]),
    types: new Set(namesOf(/^itemDefinition$/, nameOf)),
  };
}

/** What the compiler refuses becomes a finding, and what it calls becomes a need. */
export function compileAt<Compiled>(
  place: SettingAt,
  source: string,
  reading: DmnReading,
  compile: (compilation: Compilation) => Compiled,
): Compiled | typeof refusedSetting {
  const functions = new Set<string>();
  try {
    checkLength(source);
    const compiled = compile({ budget: reading.budget, functions });
    for (const name of functions) addFirst(reading.functions, name, place.id);
    return compiled;
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    // When the time is up, that is one error of the file, and not one for each cell that is left.
    reading.budget.check();
    return refuse(place, error.message, 'Correct it. It is FEEL, unless its expressionLanguage is "juel".', reading);
  }
}

/** Reports an error, and gives a stand-in for what was refused. */
export function refuse({ id, setting }: SettingAt, cause: string, fix: string, { findings }: DmnReading) {
  findings.error(id, { code: 'INVALID_SETTING', message: `In "${id}", ${setting} cannot be used: ${cause}.`, fix });
  return refusedSetting;
}

export const unsupported = (id: string, what: string, fix: string): Failure => ({
  code: 'UNSUPPORTED_FEATURE',
  message: `"${id}" has ${what}, which is not supported.`,
  fix,
});
