import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ConnectorConfig } from './config.js';
import { ConnectRest } from './rest.js';
import { type ConnectorState, hasFailed, isStopped, type Status, stateOf } from './status.js';

const startTimeoutMs = 60_000;
const askEveryMs = 100;
/** Statuses travel through a topic, so a failure may still show for a moment after the restart that cured it. */
const staleFailureMs = 3000;

/** A Kafka Connect cluster. Each method throws `ConnectUnreachable` if it does not answer. */
export class Connect {
  readonly #rest: ConnectRest;

  /** A user and password in the URL are sent as basic authentication. */
  constructor(url: string) {
    this.#rest = new ConnectRest(url);
  }

  /** Creates or updates a connector, and resolves when its task runs. Safe to repeat, and to run twice at once. */
  async install(name: string, config: ConnectorConfig): Promise<void> {
    try {
      const installed = await this.#rest.request('GET', `${pathOf(name)}/config`);
      // Even a PUT that changes nothing restarts the connector.
      if (!isDeepStrictEqual(installed, { ...config, name })) {
        await this.#rest.request('PUT', `${pathOf(name)}/config`, config);
      }
      await this.#untilRunning(name, config);
    } catch (error) {
      throw withoutPassword(error, config['database.password']);
    }
  }

  /** The same, but it starts from its slot's position, whatever offsets it or an earlier one of that name has stored. */
  async installAfresh(name: string, config: ConnectorConfig): Promise<void> {
    if (!(await this.#status(name))) {
      // Connect resets offsets only for a connector that exists.
      await this.#rest.request('POST', '/connectors', { name, config, initial_state: 'STOPPED' }).catch((error) => {
        throw withoutPassword(error, config['database.password']);
      });
      await this.#until(name, 'does not appear', (status) => status !== undefined);
    }
    await this.stop(name);
    await this.#rest.request('DELETE', `${pathOf(name)}/offsets`);
    await this.resume(name);
    await this.install(name, config);
  }

  /** Its reason may quote the database's address, but not its password. */
  async state(name: string): Promise<ConnectorState> {
    const state = stateOf(await this.#status(name));
    if (state.phase !== 'failed') return state;
    const config = await this.#rest.request<ConnectorConfig>('GET', `${pathOf(name)}/config`);
    const password = config?.['database.password'];
    return password ? { ...state, reason: state.reason?.replaceAll(password, '[hidden]') } : state;
  }

  async restartFailed(name: string): Promise<void> {
    await this.#rest.request('POST', `${pathOf(name)}/restart?includeTasks=true&onlyFailed=true`);
  }

  /** Resolves when its task is gone. It stays stopped until `resume`. Does nothing if there is no such connector. */
  async stop(name: string): Promise<void> {
    await this.#rest.request('PUT', `${pathOf(name)}/stop`);
    await this.#until(name, 'does not stop', (status) => !status || (isStopped(status) && status.tasks.length === 0));
  }

  async resume(name: string): Promise<void> {
    await this.#rest.request('PUT', `${pathOf(name)}/resume`);
  }

  /** Removes the connector if it exists. Its slot and its stored offsets stay. */
  async remove(name: string): Promise<void> {
    await this.#rest.request('DELETE', pathOf(name));
  }

  async #until(name: string, failure: string, holds: (status: Status | undefined) => boolean): Promise<void> {
    const deadline = Date.now() + startTimeoutMs;
    while (!holds(await this.#status(name))) {
      if (Date.now() > deadline) throw new Error(`Connector "${name}" ${failure}. See Kafka Connect's log.`);
      await sleep(askEveryMs);
    }
  }

  async #untilRunning(name: string, config: ConnectorConfig): Promise<void> {
    const deadline = Date.now() + startTimeoutMs;
    let restartedAt: number | undefined;
    for (;;) {
      const taskIsCurrent = await this.#taskHas(name, config);
      const status = await this.#status(name);
      const { phase, reason = 'its task still has an earlier configuration' } = stateOf(status);
      if (phase === 'running' && taskIsCurrent) return;

      if (hasFailed(status) && restartedAt === undefined) {
        await this.restartFailed(name);
        restartedAt = Date.now();
      }
      const failedAgain = hasFailed(status) && restartedAt !== undefined && Date.now() > restartedAt + staleFailureMs;
      if (failedAgain || Date.now() > deadline) throw new Error(`Connector "${name}" is not running: ${reason}`);
      await sleep(askEveryMs);
    }
  }

  /** After an update, the status describes the old task until the new one has been configured. */
  async #taskHas(name: string, config: ConnectorConfig): Promise<boolean> {
    const [task] = (await this.#rest.request<{ config: ConnectorConfig }[]>('GET', `${pathOf(name)}/tasks`)) ?? [];
    return task !== undefined && Object.entries(config).every(([key, value]) => task.config[key] === value);
  }

  #status(name: string): Promise<Status | undefined> {
    return this.#rest.request('GET', `${pathOf(name)}/status`);
  }
}

function pathOf(name: string): string {
  return `/connectors/${encodeURIComponent(name)}`;
}

/** Connect's validation messages and traces may quote the configuration. */
function withoutPassword(error: unknown, password: string | undefined): unknown {
  if (!password || !(error instanceof Error) || !error.message.includes(password)) return error;
  error.stack = error.stack?.replaceAll(password, '[hidden]');
  error.message = error.message.replaceAll(password, '[hidden]');
  return error;
}
