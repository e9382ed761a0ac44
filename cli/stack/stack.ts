import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fetchJars } from './jars.js';
import { choosePorts } from './ports.js';
import { requirePrerequisites } from './prerequisites.js';
import { Server, type ServerName, type ServerSpec } from './server.js';
import { prepareConnect } from './servers/connect.js';
import { prepareKafka } from './servers/kafka.js';
import { preparePostgres } from './servers/postgres.js';
import { prepareRegistry } from './servers/registry.js';
import type { Tuning } from './servers/site.js';
import { settingsFor } from './settings.js';

export interface StackOptions {
  /** Holds the servers' data and logs. The caller sees to it that only one stack uses it at a time. */
  dataDir: string;
  onProgress?: (line: string) => void;
  /** Gives up on starting. Once the stack has started, only `stop()` ends it. */
  signal?: AbortSignal;
  tuning?: Tuning;
}

export interface Stack {
  /** The `CASELINE_*` variables with which a process uses this stack. */
  settings: Record<string, string>;
  servers: Record<ServerName, Pick<Server, 'pid' | 'kill' | 'start'>>;
  /** Resolves if a server dies unasked. */
  failed: Promise<Error>;
  stop(): Promise<void>;
}

/** Starts PostgreSQL, Kafka, Connect and a schema registry on loopback. If it throws, none of them is left running. */
export async function startStack(options: StackOptions): Promise<Stack> {
  const { onProgress = () => {}, signal } = options;
  const stopping = new AbortController();
  const giveUp = () => stopping.abort(signal?.reason);
  signal?.throwIfAborted();
  signal?.addEventListener('abort', giveUp);
  try {
    const specs = await prepareServers(options, stopping);
    onProgress('Starting PostgreSQL, Kafka, Kafka Connect and the schema registry');
    return {
      ...(await startServers(specs, stopping, onProgress)),
      settings: settingsFor({
        postgres: specs.postgres.url,
        kafka: specs.kafka.address,
        connect: specs.connect.address,
        registry: specs.registry.address,
      }),
    };
  } finally {
    signal?.removeEventListener('abort', giveUp);
  }
}

async function prepareServers(options: StackOptions, stopping: AbortController) {
  const { onProgress = () => {}, tuning = 'quick-start' } = options;
  const { signal } = stopping;
  const dataDir = resolve(options.dataDir);
  const logOf = (name: string) => join(dataDir, 'logs', `${name}.log`);

  const { java, postgresBin } = await requirePrerequisites();
  await mkdir(join(dataDir, 'logs'), { recursive: true, mode: 0o700 });
  const jars = await fetchJars({ logFile: logOf('maven'), onProgress, signal });
  const ports = await choosePorts(join(dataDir, 'ports.json'), [
    'postgres',
    'kafka',
    'controller',
    'connect',
    'registry',
  ]);

  const site = (name: ServerName) => ({
    folder: join(dataDir, name),
    logFile: logOf(name),
    tuning,
    signal,
    java,
    jars,
  });
  const [postgres, kafka, connect, registry] = await allOrAbort(stopping, [
    preparePostgres(site('postgres'), postgresBin, ports.postgres),
    prepareKafka(site('kafka'), { broker: ports.kafka, controller: ports.controller }),
    prepareConnect(site('connect'), { rest: ports.connect, broker: ports.kafka }),
    prepareRegistry(site('registry'), ports.registry),
  ]);
  return { postgres, kafka, connect, registry };
}

async function startServers(
  specs: Record<ServerName, ServerSpec>,
  stopping: AbortController,
  onProgress: (line: string) => void,
): Promise<Omit<Stack, 'settings'>> {
  let onDeath: (error: Error) => void;
  const failed = new Promise<Error>((resolve) => {
    onDeath = resolve;
  });
  const server = (name: ServerName) => new Server(specs[name], stopping.signal, onDeath);
  const servers = {
    postgres: server('postgres'),
    kafka: server('kafka'),
    connect: server('connect'),
    registry: server('registry'),
  };

  async function start(name: ServerName): Promise<void> {
    await servers[name].start();
    onProgress(`${specs[name].title} is ready at ${specs[name].address}`);
  }

  async function stop(): Promise<void> {
    stopping.abort(new Error('The stack has been stopped.'));
    // Connect goes first: it stores its offsets in Kafka, and PostgreSQL would wait for it to confirm the last WAL.
    await Promise.all([servers.connect.stop(), servers.registry.stop()]);
    await Promise.all([servers.kafka.stop(), servers.postgres.stop()]);
  }

  try {
    // Connect needs Kafka, but waits for it by itself.
    await allOrAbort(stopping, [start('postgres'), start('kafka'), start('connect'), start('registry')]);
  } catch (error) {
    await stop();
    throw error;
  }
  return { servers, failed, stop };
}

/** Like `Promise.all`, but the first failure aborts the other steps, and is thrown only when they have all ended. */
async function allOrAbort<const Steps extends Promise<unknown>[]>(controller: AbortController, steps: Steps) {
  await Promise.all(steps.map((step) => step.catch((error) => controller.abort(error))));
  controller.signal.throwIfAborted();
  return Promise.all(steps);
}
