import { isBpmnError } from '../handler-errors.js';
import { type Compilation, type Expression, ExpressionError } from './expression.js';
import { Allowance } from './feel/allowance.js';
import { bindFunction, type Evaluation, isProjectFunction } from './feel/bind.js';
import { feelFunction } from './feel/feelin-functions.js';
import { surveyFeel } from './feel/survey.js';
import { feelToJson } from './feel/values.js';

/** Compiling takes a budget too, because some inputs make the parser run away. */
export function compileFeel(source: string, { budget, functions }: Compilation): Expression {
  let current: Evaluation | undefined;
  const { names, calls, canRunAway, compiled } = withOwnErrors('it is too complex to compile', () =>
    budget.spend(() => prepare(source, () => current as Evaluation)),
  );
  for (const name of calls) if (isProjectFunction(name)) functions.add(name);

  return (environment) => {
    const run = () => feelToJson(compiled(...names.map((name) => environment.variable(name) ?? null)));
    current = { environment, allowance: new Allowance() };
    try {
      return withOwnErrors('it recursed too deeply, or met a value that it cannot handle', () =>
        canRunAway ? environment.budget.spend(run) : environment.budget.meter(run),
      );
    } finally {
      current = undefined;
    }
  };
}

function prepare(source: string, current: () => Evaluation) {
  const { body, variables, aliases, canRunAway } = surveyFeel(source);
  const functions = Object.fromEntries([...aliases].map(([name, alias]) => [alias, bindFunction(name, current)]));
  const compiled = feelFunction(asFunction(body, [...variables]), functions);
  const names = [...variables].map((name) => name.replaceAll('`', ''));
  return { names, calls: [...aliases.keys()], canRunAway, compiled };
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
