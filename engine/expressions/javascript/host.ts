import { isBpmnError } from '../../handler-errors.js';
import type { Json } from '../../json.js';
import { boundedText, parseJson } from '../data.js';
import { type Environment, ExpressionError, MILESTONES } from '../expression.js';
import { callFunction } from '../functions.js';
import { BUILT_IN_FUNCTIONS, BUILT_IN_OBJECTS, CONNECTOR, readName } from '../java/built-ins.js';
import { Call } from '../java/call.js';
import { formatDate } from '../java/date-pattern.js';
import { DateTime } from '../java/date-time.js';
import { invoke, isValueMethod } from '../java/invoke.js';
import { property } from '../java/property.js';
import { SpinList } from '../java/spin.js';
import { JavaObject, plain, type Value } from '../java/values.js';
import { overridden } from '../overridden.js';
import { randomUuid } from '../uuid.js';

type Request =
  | { type: 'name'; name: string }
  | { type: 'function' | 'built-in'; name: string; values: Json[] }
  | { type: 'method'; receiver: { handle?: number; json?: Json; index?: number }; name: string; values: Json[] }
  | { type: 'property'; handle: number; name: string }
  | { type: 'json' | 'primitive'; handle: number }
  | { type: 'now' | 'random' | 'uuid' }
  | { type: 'offset'; instant: number }
  | { type: 'instant'; wall: number }
  | { type: 'format'; instant: number; pattern: string };

type Encoded = { json?: Json } | { handle: number } | { items: Encoded[] };

const beanOf = (functionName: string) => functionName.split('.')[0];

/** Answers the questions of one run of a script. Only JSON text crosses, and it is all that a script can reach. */
export class Host {
  /** What was thrown while answering. */
  readonly failures: unknown[] = [];
  readonly #environment: Environment;
  readonly #objects: JavaObject[] = [];
  readonly #written: string[] = [];
  readonly #changed: [number, Json][] = [];

  constructor(environment: Environment) {
    this.#environment = reportingWrites(environment, (name) => this.#written.push(name));
  }

  /** What the script finds as globals. */
  names(beanCalls: readonly string[]): { variables: string[]; functions: string[] } {
    const environment = this.#environment;
    const builtIn = [...BUILT_IN_OBJECTS].filter(([, read]) => read(environment) !== undefined).map(([name]) => name);
    const functions = [...environment.functions.keys()];
    const beans = new Set(functions.map(beanOf));
    if (!beans.has(CONNECTOR)) builtIn.push(CONNECTOR);
    if (environment.variable(MILESTONES) !== undefined) builtIn.push(MILESTONES);
    return {
      variables: [...builtIn, ...Object.keys(environment.variables())],
      // With the methods that a bean lacks, so that calling one fails by name.
      functions: [...functions, ...beanCalls.filter((name) => beans.has(beanOf(name)))],
    };
  }

  reply(requestText: string): string {
    const outcome = this.#attempt(requestText);
    return JSON.stringify({ ...outcome, written: this.#written.splice(0), changed: this.#changed.splice(0) });
  }

  #attempt(requestText: string) {
    try {
      this.#environment.budget.check();
      return { value: this.#encode(this.#answer(parseJson(boundedText(requestText)) as Request)) };
    } catch (error) {
      const index = this.failures.push(error) - 1;
      if (isBpmnError(error)) return { failure: { index, code: error.code, message: error.message } };
      return { failure: { index, message: error instanceof ExpressionError ? error.message : 'it failed' } };
    }
  }

  #answer(request: Request): Value | undefined {
    const environment = this.#environment;
    const { timeZone } = environment;
    switch (request.type) {
      case 'name':
        return readName(request.name, environment);
      case 'function':
        return callFunction(request.name, request.values, environment);
      case 'built-in':
        return new Call(request.name, request.values, environment).on(environment, BUILT_IN_FUNCTIONS);
      case 'method': {
        const { handle, json = null, index } = request.receiver;
        const save = index === undefined ? undefined : (changed: Json) => void this.#changed.push([index, changed]);
        const receiver = handle === undefined ? json : this.#object(handle);
        return invoke(receiver, new Call(request.name, request.values, environment, save));
      }
      case 'property':
        return isValueMethod(request.name)
          ? undefined
          : property(this.#object(request.handle), request.name, environment);
      case 'json':
        return this.#object(request.handle).toJson();
      case 'primitive': {
        const object = this.#object(request.handle);
        return object instanceof DateTime ? object.time.epochMilliseconds : object.toString();
      }
      case 'now':
        return environment.now;
      case 'random':
        return environment.random();
      case 'uuid':
        return randomUuid(environment);
      case 'offset':
        return DateTime.at(request.instant, timeZone).time.offsetNanoseconds / 1e6;
      case 'instant':
        return DateTime.at(request.wall, 'UTC').time.toPlainDateTime().toZonedDateTime(timeZone).epochMilliseconds;
      case 'format':
        return formatDate(DateTime.at(request.instant, timeZone).time, request.pattern);
    }
  }

  #object(handle: number): JavaObject {
    const object = this.#objects[handle];
    if (!object) throw new ExpressionError('it named an object that it was not given');
    return object;
  }

  #encode(value: Value | undefined): Encoded {
    if (value === undefined) return {};
    if (value instanceof SpinList)
      return { items: value.node.list.map((_, at) => this.#encode(value.node.element(at))) };
    return value instanceof JavaObject ? { handle: this.#objects.push(value) - 1 } : { json: plain(value) };
  }
}

const reportingWrites = (environment: Environment, report: (name: string) => void): Environment =>
  overridden(environment, {
    set(name, value) {
      environment.set(name, value);
      report(name);
    },
    setLocal(name, value) {
      environment.setLocal(name, value);
      report(name);
    },
    remove(name) {
      environment.remove(name);
      report(name);
    },
  });
