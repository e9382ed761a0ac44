import { inspect } from 'node:util';
import { callbackKey } from '../../engine/handler-callback.js';
import { BpmnError, isBpmnError, isPermanentFailure, PermanentFailure } from '../../engine/handler-errors.js';
import type { Log } from '../../engine/process-log.js';
import type { EquippedHook } from '../../store/archiving/archive.types.js';
import type { Callback } from '../../store/tasks/callback.types.js';
import type { Credentials, EquippedHandler, TaskHandler } from '../../streams/worker/handler.types.js';
import type { ArchiveHook } from '../archive-hook.types.js';
import { withCallback } from '../callback.js';
import { basicOf, Secrets, secretOf } from './secrets.js';
import type { GivenCredentials } from './service.types.js';

/** One tenant's credentials. It lends them to the project's code, and keeps them out of all that this gives back. */
export class Keyring {
  readonly #given: ReadonlyMap<string, GivenCredentials>;
  readonly #secrets: Secrets;
  readonly #howToSupply: string;

  /** `given` is by service. */
  constructor(given: ReadonlyMap<string, GivenCredentials>, howToSupply: string) {
    this.#given = given;
    this.#secrets = new Secrets(given.values());
    this.#howToSupply = howToSupply;
  }

  readonly credentials = (service: string): Credentials => {
    const given = this.#given.get(service);
    if (!given)
      throw new PermanentFailure(`There are no credentials for the service "${service}". ${this.#howToSupply}`);
    return 'token' in given
      ? { authorization: `Bearer ${given.token}`, username: null, secret: secretOf(given) }
      : { authorization: `Basic ${basicOf(given)}`, username: given.username, secret: secretOf(given) };
  };

  /** It masks before anything else sees the text: a secret that was cut short could no longer be found. */
  equip(handler: TaskHandler): EquippedHandler {
    const { credentials } = this;
    if (this.#given.size === 0) return (task) => handler({ ...task, credentials });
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
    const masked = new (isPermanentFailure(error) ? PermanentFailure : Error)(mask(message));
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
