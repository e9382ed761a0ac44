import { evaluate, type FeelFunction } from 'feelin';
import { isBpmnError } from '../handler-errors.js';
import { type Compilation, type Environment, type Expression, ExpressionError } from './expression.js';
import { bindFunction, isProjectFunction } from './feel/bind.js';
import { DIALECT, surveyFeel } from './feel/survey.js';
import { feelToJson } from './feel/values.js';

/** Compiling takes a budget too, because some inputs make the parser run away. */
export function compileFeel(source: string, { budget, functions }: Compilation): Expression {
  let current: Environment | undefined;
  const { names, calls, canRunAway, compiled, warnings } = withOwnErrors('it is too complex to compile', () =>
    budget.spend(() => prepare(source, () => current as Environment)),
  );
  for (const name of calls) if (isProjectFunction(name)) functions.add(name);

  return (environment) => {
    const run = () => feelToJson(compiled.invoke(names.map((name) => environment.variable(name) ?? null)));
    current = environment;
    try {
      return withOwnErrors('it recursed too deeply, or met a value that it cannot handle', () =>
        canRunAway ? environment.budget.spend(run) : environment.budget.meter(run),
      );
    } finally {
      current = undefined;
      // The compiled function appends to this list for as long as it lives.
      warnings.length = 0;
    }
  };
}

/** feelin parses on every call. Evaluating a function definition once leaves a closure that does not. */
function prepare(source: string, environment: () => Environment) {
  const { body, variables, aliases, canRunAway } = surveyFeel(source);
  const functions = Object.fromEntries([...aliases].map(([name, alias]) => [alias, bindFunction(name, environment)]));
  const { value, warnings } = evaluate(asFunction(body, [...variables]), functions, DIALECT);
  const names = [...variables].map((name) => name.replaceAll('`', ''));
  return { names, calls: [...aliases.keys()], canRunAway, compiled: value as FeelFunction, warnings };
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
