import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ConnectorConfig } from './config.js';
import { ConnectRest } from './rest.js';

const START_TIMEOUT_MS = 60_000;
const POLL_INTERVAL_MS = 100;
/** Statuses travel through a topic, so a failure may still show for a moment after the restart that cured it. */
const STALE_FAILURE_MS = 3000;

export interface ConnectorState {
  running: boolean;
  /** Why it is not running. */
  reason?: string;
}

interface Status {
  connector: PartStatus;
  tasks: PartStatus[];
}

interface PartStatus {
  state: string;
  trace?: string;
}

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

  async state(name: string): Promise<ConnectorState> {
    return stateOf(await this.#status(name));
  }

  /** Removes the connector if it exists. Its slot and its stored offsets stay. */
  async remove(name: string): Promise<void> {
    await this.#rest.request('DELETE', pathOf(name));
  }

  async #untilRunning(name: string, config: ConnectorConfig): Promise<void> {
    const deadline = Date.now() + START_TIMEOUT_MS;
    let restartedAt: number | undefined;
    for (;;) {
      const taskIsCurrent = await this.#taskHas(name, config);
      const status = await this.#status(name);
      const { running, reason = 'its task still has an earlier configuration' } = stateOf(status);
      if (running && taskIsCurrent) return;

      if (hasFailed(status) && restartedAt === undefined) {
        await this.#rest.request('POST', `${pathOf(name)}/restart?includeTasks=true&onlyFailed=true`);
        restartedAt = Date.now();
      }
      const failedAgain = hasFailed(status) && restartedAt !== undefined && Date.now() > restartedAt + STALE_FAILURE_MS;
      if (failedAgain || Date.now() > deadline) throw new Error(`Connector "${name}" is not running: ${reason}`);
      await sleep(POLL_INTERVAL_MS);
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

function hasFailed(status: Status | undefined): boolean {
  return status !== undefined && [status.connector, ...status.tasks].some(({ state }) => state === 'FAILED');
}

function stateOf(status: Status | undefined): ConnectorState {
  if (!status) return { running: false, reason: 'it is not installed' };
  const { connector, tasks } = status;
  if (connector.state !== 'RUNNING') return { running: false, reason: `it is ${summary(connector)}` };
  if (tasks.length === 0) return { running: false, reason: 'it has no task yet' };
  const halted = tasks.find(({ state }) => state !== 'RUNNING');
  return halted ? { running: false, reason: `its task is ${summary(halted)}` } : { running: true };
}

/** The state and the first messages of a Java trace, whose frames mean nothing to an operator. */
function summary({ state, trace = '' }: PartStatus): string {
  const messages = trace.split('\n').filter((line) => /^\S/.test(line));
  return [state, ...messages.slice(0, 4)].join('\n');
}

/** Connect's validation messages and traces may quote the configuration. */
function withoutPassword(error: unknown, password: string | undefined): unknown {
  if (!password || !(error instanceof Error) || !error.message.includes(password)) return error;
  error.stack = error.stack?.replaceAll(password, '[hidden]');
  error.message = error.message.replaceAll(password, '[hidden]');
  return error;
}
