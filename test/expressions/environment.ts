import {
  type Compilation,
  type Environment,
  type Expression,
  ExpressionError,
  type TaskFields,
} from '../../engine/expressions/expression.js';
import { TimeBudget } from '../../engine/expressions/time-budget.js';
import type { Json, Variables } from '../../engine/json.js';

export interface Options {
  locals?: Variables;
  functions?: Record<string, (...parameters: Json[]) => unknown>;
  timeZone?: string;
  task?: TaskFields;
  limitMs?: number;
}

export const compilation = (): Compilation => ({ budget: new TimeBudget(30_000), functions: new Set() });

export const openTask = (): TaskFields => ({
  assignee: null,
  candidateUsers: [],
  candidateGroups: ['clerks'],
  priority: 50,
  dueAt: null,
  followUpAt: null,
  name: 'Review',
});

/** A root scope and a local one. It writes to the objects that it is given. */
export function environmentOf(root: Variables = {}, options: Options = {}): Environment {
  const { locals = {}, functions = {}, timeZone = 'UTC', task, limitMs = 30_000 } = options;
  const scopeOf = (name: string) => (Object.hasOwn(locals, name) ? locals : root);
  const put = (scope: Variables, name: string, value: Json) =>
    void Object.defineProperty(scope, name, { value, enumerable: true, configurable: true, writable: true });
  let seed = 1;
  return {
    now: Date.parse('2030-01-31T23:30:00Z'),
    timeZone,
    budget: new TimeBudget(limitMs),
    functions: new Map(Object.entries(functions)),
    site: {
      caseId: 'case-1',
      businessKey: 'B-7',
      processId: 'permit',
      tokenId: 3,
      elementId: 'review',
      elementName: 'Review',
      eventName: 'start',
      flowId: null,
    },
    task: task && { fields: task, change: (changes) => void Object.assign(task, changes) },
    variable: (name) => (Object.hasOwn(scopeOf(name), name) ? scopeOf(name)[name] : undefined),
    variables: () => ({ ...root, ...locals }),
    localVariables: () => locals,
    set: (name, value) => put(scopeOf(name), name, value),
    setLocal: (name, value) => put(locals, name, value),
    remove: (name) => void delete scopeOf(name)[name],
    random() {
      seed = (seed * 48271) % 2147483647;
      return seed / 2147483647;
    },
  };
}

export const evaluator =
  (compile: (source: string, compilation: Compilation) => Expression) =>
  (source: string, variables?: Variables, options?: Options): Json =>
    compile(source, compilation())(environmentOf(variables, options));

/** The message of the `ExpressionError` that the work must throw. */
export function failureOf(work: () => unknown): string {
  try {
    return `no failure, but ${JSON.stringify(work())?.slice(0, 200)}`;
  } catch (error) {
    if (error instanceof ExpressionError) return error.message;
    throw error;
  }
}
