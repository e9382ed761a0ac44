import { inspect } from 'node:util';
import { callbackKey } from '../../engine/handler-callback.js';
import {
  BpmnError,
  DiagnosedFailure,
  isBpmnError,
  isPermanentFailure,
  PermanentFailure,
} from '../../engine/handler-errors.js';
import type { Log } from '../../engine/process-log.js';
import type { EquippedHook } from '../../store/archiving/archive.types.js';
import type { Callback } from '../../store/tasks/callback.types.js';
import type { Credentials, EquippedHandler, Task, TaskHandler } from '../../streams/worker/handler.types.js';
import type { ArchiveHook } from '../archive-hook.types.js';
import { withCallback } from '../callback.js';
import type { TaskConfig } from '../tasks.types.js';
import { BoundCall } from './bound-call.js';
import { Secrets } from './secrets.js';
import type { GivenCredentials, ServiceConfig } from './service.types.js';
import { type SignIn, signInWith } from './sign-in.js';

/** What one tenant has been given for one service. */
export interface Access {
  config: ServiceConfig;
  url?: string;
  credentials?: GivenCredentials;
}

/** How the tasks of one type are done. */
export type TaskEntry = TaskConfig | BoundCall;

/**
 * One tenant's addresses and credentials. It lends them to the project's code, and keeps the secrets out of all that this
 * gives back.
 */
export class Keyring {
  readonly #given: ReadonlyMap<string, Access>;
  readonly #signIns = new Map<string, SignIn>();
  readonly #secrets = new Secrets();
  readonly #howToSupply: string;

  /** `given` is by service. Every secret is also added to `elsewhere`. */
  constructor(given: ReadonlyMap<string, Access>, howToSupply: string, elsewhere?: Secrets) {
    this.#given = given;
    this.#howToSupply = howToSupply;
    const finders = elsewhere ? [this.#secrets, elsewhere] : [this.#secrets];
    for (const [service, { config, credentials }] of given) {
      if (!credentials) continue;
      for (const secrets of finders) secrets.add(credentials);
      const onToken = (token: string): void => {
        for (const secrets of finders) secrets.addToken(credentials, token);
      };
      this.#signIns.set(service, signInWith(service, credentials, config, onToken));
    }
  }

  readonly credentials = async (service: string): Promise<Credentials> => this.#signInTo(service).credentials();

  /** It masks before anything else sees the text: a secret that was cut short could no longer be found. */
  equip(entry: TaskEntry): EquippedHandler {
    const { credentials } = this;
    const handler: TaskHandler = entry instanceof BoundCall ? (task) => this.#call(entry, task) : entry.handler;
    if (this.#signIns.size === 0) return (task) => handler({ ...task, credentials });
    return async (task) => {
      const log: Log = (text, options) => task.log(this.#secrets.mask(String(text)), options);
      const returned = await this.#masking(() => handler({ ...task, credentials, log }));
      this.#refuseSecretIn(returned, 'result');
      const callback: Callback | undefined = Object(returned)[callbackKey];
      return callback ? withCallback(Object(returned), (tx) => this.#masking(() => callback(tx))) : returned;
    };
  }

  equipHook(hook: ArchiveHook): EquippedHook {
    const { credentials } = this;
    return (record, context) => this.#masking(() => hook(record, { ...context, credentials }));
  }

  #call(call: BoundCall, { credentials: _, ...task }: Task): ReturnType<TaskHandler> {
    const { url, config } = this.#given.get(call.service) ?? {};
    if (!url) throw new PermanentFailure(`There is no address for the service "${call.service}". ${this.#howToSupply}`);
    return call.perform(task, { url, signIn: config?.credentials && this.#signInTo(call.service) });
  }

  #signInTo(service: string): SignIn {
    const signIn = this.#signIns.get(service);
    if (signIn) return signIn;
    throw new PermanentFailure(`There are no credentials for the service "${service}". ${this.#howToSupply}`);
  }

  /** Runs a project's code, and throws what it throws with no secret left in it. */
  async #masking<Result>(work: () => Result): Promise<Awaited<Result>> {
    try {
      return await work();
    } catch (error) {
      throw this.#masked(error);
    }
  }

  #masked(error: unknown): unknown {
    const mask = (text: unknown): string => this.#secrets.mask(String(text));
    if (isBpmnError(error)) {
      this.#refuseSecretIn({ code: error.code, variables: error.variables }, 'BpmnError');
      return new BpmnError(error.code, mask(error.message), error.variables);
    }
    const { message, stack } =
      error instanceof Error ? error : { message: inspect(error, { maxStringLength: null }), stack: undefined };
    if (!this.#secrets.areIn(`${message}\n${stack}`)) return error;
    const masked =
      error instanceof DiagnosedFailure
        ? new DiagnosedFailure({ ...error.failure, message: mask(message) }, error)
        : new (isPermanentFailure(error) ? PermanentFailure : Error)(mask(message));
    return Object.assign(masked, { stack: stack && mask(stack) });
  }

  /** Data is refused and not masked, since the case would go on with a value that nobody meant. */
  #refuseSecretIn(value: unknown, name: string): void {
    const json = jsonOf(value);
    if (!this.#secrets.areIn(json)) return;
    const path = this.#secrets.mask([name, ...this.#pathToSecret(JSON.parse(json))].join('.'));
    throw new PermanentFailure(`${path} holds a service's secret, so nothing was stored. Leave it out.`);
  }

  #pathToSecret(value: unknown, depth = 0): string[] {
    const fields = typeof value === 'object' && value !== null && depth < 8 ? Object.entries(value) : [];
    const [name, child] = fields.find((field) => this.#secrets.areIn(JSON.stringify(field))) ?? [];
    return name === undefined ? [] : [name, ...this.#pathToSecret(child, depth + 1)];
  }
}

/** What JSON cannot hold is refused by whoever stores it. */
function jsonOf(value: unknown): string {
  try {
    return JSON.stringify(value) ?? '';
  } catch {
    return '';
  }
}
