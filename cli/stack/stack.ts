import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fetchJars } from './jars.js';
import { choosePorts } from './ports.js';
import { requirePrerequisites } from './prerequisites.js';
import { Server, type ServerName, type ServerSpec } from './server.js';
import { prepareConnect } from './servers/connect.js';
import { addressOf, newClusterId, prepareKafka } from './servers/kafka.js';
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
  /** One unless given. A data folder keeps the number that it began with. */
  brokers?: 1 | 3;
}

export interface Stack {
  /** The `CASELINE_*` variables with which a process uses this stack. */
  settings: Record<string, string>;
  /** `kafka` is the first broker. */
  servers: Record<ServerName, Server>;
  /** In the order of their ids, which begin at 1. */
  brokers: Server[];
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
        kafka: specs.brokers.map(({ address }) => address).join(','),
        connect: specs.connect.address,
        registry: specs.registry.address,
      }),
    };
  } finally {
    signal?.removeEventListener('abort', giveUp);
  }
}

async function prepareServers(options: StackOptions, stopping: AbortController) {
  const { onProgress = () => {}, tuning = 'quick-start', brokers: brokerCount = 1 } = options;
  const { signal } = stopping;
  const dataDir = resolve(options.dataDir);
  const logOf = (name: string) => join(dataDir, 'logs', `${name}.log`);

  const { java, postgresBin } = await requirePrerequisites();
  await mkdir(join(dataDir, 'logs'), { recursive: true, mode: 0o700 });
  const jars = await fetchJars({ logFile: logOf('maven'), onProgress, signal });
  const ids = Array.from({ length: brokerCount }, (_, index) => index + 1);
  const ports = await choosePorts(join(dataDir, 'ports.json'), [
    'postgres',
    'connect',
    'registry',
    ...ids.flatMap((id) => [numbered('kafka', id), numbered('controller', id)]),
  ]);
  const portOf = (name: string) => ports[name] as number;
  const nodes = ids.map((id) => ({
    id,
    brokerPort: portOf(numbered('kafka', id)),
    controllerPort: portOf(numbered('controller', id)),
  }));
  const cluster = { id: newClusterId(), nodes };

  const site = (name: string) => ({
    folder: join(dataDir, name),
    logFile: logOf(name),
    tuning,
    signal,
    java,
    jars,
  });
  const [postgres, connect, registry, ...brokers] = await allOrAbort(stopping, [
    preparePostgres(site('postgres'), postgresBin, portOf('postgres')),
    prepareConnect(site('connect'), portOf('connect'), nodes.map(addressOf)),
    prepareRegistry(site('registry'), portOf('registry')),
    ...nodes.map((node) => prepareKafka(site(numbered('kafka', node.id)), node, cluster)),
  ]);
  return { postgres, connect, registry, brokers };
}

/** Names a broker's folder, log and ports: kafka, kafka-2, kafka-3. */
export const numbered = (name: string, id: number): string => (id === 1 ? name : `${name}-${id}`);

async function startServers(
  specs: Awaited<ReturnType<typeof prepareServers>>,
  stopping: AbortController,
  onProgress: (line: string) => void,
): Promise<Omit<Stack, 'settings'>> {
  let onDeath: (error: Error) => void;
  const failed = new Promise<Error>((resolve) => {
    onDeath = resolve;
  });
  const serverOf = (spec: ServerSpec) => new Server(spec, stopping.signal, onDeath);
  const brokers = specs.brokers.map(serverOf);
  const servers = {
    postgres: serverOf(specs.postgres),
    kafka: brokers[0] as Server,
    connect: serverOf(specs.connect),
    registry: serverOf(specs.registry),
  };

  async function start(server: Server): Promise<void> {
    await server.start();
    onProgress(`${server.title} is ready at ${server.address}`);
  }

  async function stop(): Promise<void> {
    stopping.abort(new Error('The stack has been stopped.'));
    // Connect goes first: it stores its offsets in Kafka, and PostgreSQL would wait for it to confirm the last WAL.
    await Promise.all([servers.connect.stop(), servers.registry.stop()]);
    await Promise.all([...brokers, servers.postgres].map((server) => server.stop()));
  }

  try {
    // Connect needs Kafka, but waits for it by itself.
    await allOrAbort(stopping, [servers.postgres, ...brokers, servers.connect, servers.registry].map(start));
  } catch (error) {
    await stop();
    throw error;
  }
  return { servers, brokers, failed, stop };
}

/** Like `Promise.all`, but the first failure aborts the other steps, and is thrown only when they have all ended. */
async function allOrAbort<const Steps extends Promise<unknown>[]>(controller: AbortController, steps: Steps) {
  await Promise.all(steps.map((step) => step.catch((error) => controller.abort(error))));
  controller.signal.throwIfAborted();
  return Promise.all(steps);
}
