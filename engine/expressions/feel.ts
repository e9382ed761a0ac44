import { isBpmnError } from '../handler-errors.js';
import { type Compilation, type Environment, type Expression, ExpressionError } from './expression.js';
import { Allowance } from './feel/allowance.js';
import { bindFunction, type Evaluation, isProjectFunction } from './feel/bind.js';
import { type Declared, NOTHING_DECLARED } from './feel/declared.js';
import { feelFunction } from './feel/feelin-functions.js';
import { surveyFeel } from './feel/survey.js';
import { feelToJson } from './feel/values.js';

/** An expression over FEEL's own values, which include dates, ranges and functions. It runs only inside `runFeel`. */
export interface FeelTerm {
  /** The variables that it reads, in the order in which `evaluate` takes them. */
  readonly names: readonly string[];
  readonly canRunAway: boolean;
  readonly evaluate: (...values: unknown[]) => unknown;
}

/** One for all terms, since a function that one of them makes may be called by another. */
let current: Evaluation | undefined;

/** Whether a file means FEEL by this name or URI of a language. */
export const namesFeel = (language: string): boolean => /\bfeel\b|omg\.org\/spec\/DMN\//i.test(language);

export function compileFeel(source: string, compilation: Compilation): Expression {
  const { names, canRunAway, evaluate } = compileFeelTerm(source, compilation);
  return (environment) =>
    runFeel(environment, canRunAway, () =>
      feelToJson(evaluate(...names.map((name) => environment.variable(name) ?? null))),
    );
}

/** Compiling takes a budget too, because some inputs make the parser run away. */
export function compileFeelTerm(source: string, compilation: Compilation, declared = NOTHING_DECLARED): FeelTerm {
  const { calls, ...term } = whileCompiling(compilation, () => prepare(source, declared));
  for (const name of calls) if (isProjectFunction(name)) compilation.functions.add(name);
  return term;
}

export const whileCompiling = <Result>({ budget }: Pick<Compilation, 'budget'>, work: () => Result): Result =>
  withOwnErrors('it is too complex to compile', () => budget.spend(work));

/** Evaluates terms within the environment's time, and within one allowance of memory. */
export function runFeel<Result>(environment: Environment, canRunAway: boolean, work: () => Result): Result {
  const outer = current;
  current = { environment, allowance: new Allowance() };
  try {
    return withOwnErrors('it recursed too deeply, or met a value that it cannot handle', () =>
      canRunAway ? environment.budget.spend(work) : environment.budget.meter(work),
    );
  } finally {
    current = outer;
  }
}

export const currentEvaluation = (): Evaluation => current as Evaluation;

function prepare(source: string, declared: Declared) {
  const { body, variables, aliases, canRunAway } = surveyFeel(source, declared);
  const functions = Object.fromEntries(
    [...aliases].map(([name, alias]) => [alias, bindFunction(name, currentEvaluation)]),
  );
  const evaluate = feelFunction(asFunction(body, [...variables]), functions);
  const names = [...variables].map((name) => name.replaceAll('`', ''));
  return { names, calls: [...aliases.keys()], canRunAway, evaluate };
}

/** A name in backticks cannot be a parameter's, but it can be the key of a context. */
function asFunction(body: string, variables: string[]): string {
  const entries: string[] = [];
  const parameters = variables.map((name, index) => {
    if (!name.startsWith('`')) return name;
    entries.push(`${JSON.stringify(name.slice(1, -1))}: quoted·${index}`);
    return `quoted·${index}`;
  });
  const result = entries.length === 0 ? `(${body}\n)` : `{${entries.join(', ')}, result·: (${body}\n)}.result·`;
  return `function(${parameters.join(', ')}) ${result}`;
}

/** feelin's own messages may quote the dossier, so none is passed on. */
function withOwnErrors<Result>(message: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw cause instanceof ExpressionError || isBpmnError(cause) ? cause : new ExpressionError(message, { cause });
  }
}
