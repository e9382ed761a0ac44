import { inspect } from 'node:util';
import { isBpmnError } from '../../engine/handler-errors.js';
import type { Functions, Json } from '../../engine/index.js';

const ERRORS_SHOWN = 3;

/** What the project's own code has thrown in one case. A retry or a boundary event would hide it from the test. */
export class ThrownErrors {
  /** The last error of each thrower, the most recent last. */
  readonly #latest = new Map<string, { error: unknown; times: number }>();
  #failedAssertion: unknown;

  note(thrower: string, error: unknown): void {
    const times = (this.#latest.get(thrower)?.times ?? 0) + 1;
    this.#latest.delete(thrower);
    this.#latest.set(thrower, { error, times });
    if (isFailedAssertion(error)) this.#failedAssertion ??= error;
  }

  /** The engine keeps a function's message out of its incidents, since it may quote the dossier. */
  watching(functions: Functions): Functions {
    const watched = [...functions].map(([name, call]) => {
      const noting = (...parameters: Json[]) => {
        try {
          return call(...parameters);
        } catch (error) {
          if (!isBpmnError(error)) this.note(`function "${name}"`, error);
          throw error;
        }
      };
      return [name, noting] as const;
    });
    return new Map(watched);
  }

  /** An assertion in a mock is part of the test, so it fails the test and not the task. */
  rethrowFailedAssertion(): void {
    const error = this.#failedAssertion;
    this.#failedAssertion = undefined;
    if (error) throw error;
  }

  describe(): string[] {
    return [...this.#latest]
      .slice(-ERRORS_SHOWN)
      .map(([thrower, { error, times }]) => `${thrower}${times > 1 ? `, ${times} times` : ''}: ${withPlace(error)}`);
  }
}

/** Node, Chai and Vitest give theirs this name. Jest's have a `matcherResult`. */
const isFailedAssertion = (error: unknown): boolean =>
  Object(error).name === 'AssertionError' || 'matcherResult' in Object(error);

function withPlace(error: unknown): string {
  if (!(error instanceof Error)) return inspect(error);
  const frames = error.stack?.match(/(?<=^ +)at .*:\d+.*/gm) ?? [];
  const place = frames.find((frame) => !/node_modules|node:/.test(frame)) ?? frames[0];
  return `${error.name}: ${error.message}${place ? `\n${place}` : ''}`;
}
