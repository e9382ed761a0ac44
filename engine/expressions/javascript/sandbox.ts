import type { QuickJSHandle } from 'quickjs-emscripten-core';
import type { Json } from '../../json.js';
import { isObject } from '../../json-values.js';
import { boundedText, parseJson } from '../data.js';
import { type Environment, ExpressionError } from '../expression.js';
import type { TimeBudget } from '../time-budget.js';
import { GUEST } from './guest/main.js';
import { Host } from './host.js';
import { isCrash, Machine } from './machine.js';
import { METHOD_NAMES } from './method-names.js';
import { errorFor, lineOf, outOfMemory, outOfStack, SCRIPT_FILE, type Thrown } from './thrown.js';

/** Runs scripts one at a time, each from the same start. */
export class Sandbox {
  readonly #machine: Machine;
  readonly #guest: QuickJSHandle;
  #host: Host | undefined;

  static async load(): Promise<Sandbox> {
    return new Sandbox(await Machine.load());
  }

  private constructor(machine: Machine) {
    const { context } = machine;
    const host = context.newFunction('host', (request) => this.#reply(request));
    const start = context.unwrapResult(context.evalCode(GUEST, 'guest', { type: 'global' }));
    const methodNames = context.newString(JSON.stringify(METHOD_NAMES));
    this.#machine = machine;
    this.#guest = context.unwrapResult(context.callFunction(start, context.undefined, host, methodNames));
    machine.takeImage();
  }

  checkSyntax(source: string, budget: TimeBudget): void {
    const { context } = this.#machine;
    this.#within(budget, () => {
      const { error } = context.evalCode(boundedText(source), SCRIPT_FILE, { type: 'global', compileOnly: true });
      if (!error) return;
      const { message, stack } = this.#callGuest('describeThrown', error) as Thrown;
      throw new ExpressionError(`it is not valid JavaScript on line ${lineOf(stack) ?? 1}: ${message}`);
    });
  }

  run(source: string, beanCalls: readonly string[], environment: Environment): Json {
    const { context } = this.#machine;
    const host = new Host(environment);
    return this.#within(environment.budget, () => {
      this.#host = host;
      this.#callGuest('begin', context.newString(JSON.stringify(host.names(beanCalls))));
      const outcome = context.evalCode(source, SCRIPT_FILE, { type: 'global' });
      if (!outcome.error) return this.#callGuest('describeResult', outcome.value).value ?? null;
      throw errorFor(this.#callGuest('describeThrown', outcome.error), source, host.failures);
    });
  }

  #within<Result>(budget: TimeBudget, work: () => Result): Result {
    try {
      const result = this.#machine.fromImage(() => budget.spend(work));
      // The script may have caught the failure, and gone on without something that it needed.
      if (this.#machine.isFull) throw outOfMemory();
      return result;
    } catch (error) {
      if (this.#machine.isFull) throw outOfMemory();
      if (isCrash(error)) throw new ExpressionError('it broke the sandbox', { cause: error });
      throw error instanceof RangeError ? outOfStack() : error;
    } finally {
      this.#host = undefined;
    }
  }

  #callGuest(name: 'begin' | 'describeResult' | 'describeThrown', argument: QuickJSHandle) {
    const { context } = this.#machine;
    const outcome = context.callFunction(context.getProp(this.#guest, name), context.undefined, argument);
    const reply = outcome.error ? undefined : parseJson(boundedText(context.getString(outcome.value)));
    if (!isObject(reply)) throw new ExpressionError('its result is not data');
    return reply;
  }

  #reply(request: QuickJSHandle): QuickJSHandle | undefined {
    const machine = this.#machine;
    const reply = machine.isFull ? undefined : this.#host?.reply(machine.context.getString(request));
    return reply !== undefined && machine.hasRoomFor(reply) ? machine.context.newString(reply) : undefined;
  }
}
