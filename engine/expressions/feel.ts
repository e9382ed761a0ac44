import { date, dateAndTime, evaluate, FeelDate, FeelDateTime, FeelDuration, FeelFunction, FeelTime } from 'feelin';
import type { Json } from '../json.js';
import { type Compilation, type Environment, type Expression, ExpressionError } from './expression.js';
import { surveyFeel } from './feel-survey.js';

/** In place of feelin's own, which read the system clock. */
const CLOCK = new Map<string, (isoTime: string) => unknown>([
  ['now', (isoTime) => dateAndTime(isoTime)],
  ['today', (isoTime) => date(isoTime.slice(0, 10))],
]);

/** Compiling takes a budget too, because some inputs make the parser run away. */
export function compileFeel(source: string, { budget }: Compilation): Expression {
  const { inputs, canRunAway, compiled, warnings } = withOwnErrors('it is too complex to compile', () =>
    budget.spend(() => prepare(source)),
  );

  return (environment) => {
    const run = () => toJson(compiled.invoke(inputs.map((input) => input(environment))));
    try {
      return withOwnErrors('it recursed too deeply, or met a value that it cannot handle', () =>
        canRunAway ? environment.budget.spend(run) : run(),
      );
    } finally {
      // The compiled function appends to this list for as long as it lives.
      warnings.length = 0;
    }
  };
}

/** feelin parses on every call. Evaluating a function definition once leaves a closure that does not. */
function prepare(source: string) {
  const { variables, calls, canRunAway } = surveyFeel(source);
  // A variable that is not set is passed as undefined, so feelin falls back on a built-in of that name, or null.
  const inputs = new Map<string, (environment: Environment) => unknown>();
  for (const name of variables) inputs.set(name, (environment) => environment.variable(name));
  for (const [name, read] of CLOCK) {
    if (calls.has(name)) inputs.set(name, ({ now }) => new FeelFunction(() => read(new Date(now).toISOString()), []));
  }
  const { value, warnings } = evaluate(`function(${[...inputs.keys()].join(', ')}) (${source}\n)`);
  return { inputs: [...inputs.values()], canRunAway, compiled: value as FeelFunction, warnings };
}

/** feelin's own messages may quote the dossier, so none is passed on. */
function withOwnErrors<Result>(message: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw cause instanceof ExpressionError ? cause : new ExpressionError(message, { cause });
  }
}

function toJson(value: unknown): Json {
  if (value === null || value === undefined) return null;
  if (typeof value === 'boolean' || typeof value === 'string') return value;
  if (typeof value === 'number') return Number.isFinite(value) ? value : null;
  if (Array.isArray(value)) return value.map(toJson);
  if ([FeelDate, FeelTime, FeelDateTime, FeelDuration].some((type) => value instanceof type)) return String(value);
  if (Object.getPrototypeOf(value) !== Object.prototype) throw new ExpressionError('its result is not data');
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, toJson(entry)]));
}
