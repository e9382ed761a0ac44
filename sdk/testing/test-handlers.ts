import { faultOfAddress } from '../services/address.js';
import { BoundCall } from '../services/bound-call.js';
import type { ContractShelf } from '../services/contracts/shelf.js';
import { type Access, Keyring, type TaskEntry } from '../services/keyring.js';
import { secretOf, shortestSecret } from '../services/secrets.js';
import type { GivenCredentials } from '../services/service.types.js';
import type { UntypedCall } from '../services/service-call.types.js';
import type { TaskConfig } from '../tasks.types.js';
import type { TestOptions } from './test-project.types.js';

type Given = Pick<TestOptions, 'services' | 'credentials' | 'urls'>;

export function keyringOf({ services = {}, credentials = {}, urls = {} }: Given): Keyring {
  function accessTo(name: string): Access {
    const config = services[name] ?? {};
    const { url: standInUrl, ...standIn } = config.standIn ?? {};
    const url = urls[name] ?? standInUrl;
    const given = credentials[name] ?? (Object.keys(standIn).length > 0 ? (standIn as GivenCredentials) : undefined);
    if (url && faultOfAddress(url)) throw new Error(`The URL of "${name}" must ${faultOfAddress(url)}.`);
    if (given && !(secretOf(given)?.length >= shortestSecret)) {
      throw new Error(
        `The credentials of "${name}" need a token or a password of at least ${shortestSecret} characters.`,
      );
    }
    return { config, url, credentials: given };
  }
  const names = Object.keys({ ...services, ...credentials });
  const howToSupply = 'Give the test "urls" and "credentials" for it, or the service a "standIn".';
  return new Keyring(new Map(names.map((name) => [name, accessTo(name)])), howToSupply);
}

/** Checks what a test gives as `tasks`. */
export class TaskEntries {
  /** So that a call's schemas are compiled once for all cases. */
  readonly #bound = new WeakMap<UntypedCall, BoundCall>();

  constructor(private readonly contracts: ContractShelf) {}

  async of(tasks: Record<string, unknown>): Promise<Map<string, TaskEntry>> {
    const entries = new Map<string, TaskEntry>();
    for (const [taskType, given] of Object.entries(tasks)) {
      if (given === undefined) continue;
      const entry: TaskConfig | UntypedCall = typeof given === 'function' ? { handler: given } : Object(given);
      if ('service' in entry) entries.set(taskType, await this.#bind(taskType, entry));
      else if (typeof entry.handler === 'function') entries.set(taskType, entry);
      else
        throw new Error(`The handler of "${taskType}" is no function. Write a mock like this: () => ({ paid: true }).`);
    }
    return entries;
  }

  async #bind(taskType: string, call: UntypedCall): Promise<BoundCall> {
    const bound = this.#bound.get(call) ?? new BoundCall(call, this.contracts);
    this.#bound.set(call, bound);
    const fault = await bound.fault();
    if (fault) throw new Error(`tasks.${taskType}: ${fault}`);
    return bound;
  }
}
