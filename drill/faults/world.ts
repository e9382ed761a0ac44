import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { parseEnv } from 'node:util';
import { pino } from 'pino';
import type { Lifetime } from '../../cli/lifetime.js';
import { openStore } from '../../cli/open-store.js';
import { loadProject } from '../../cli/project.js';
import { readSharedSettings } from '../../cli/settings/settings.js';
import { brokersOf, dataFolderOf, openSite } from '../../cli/site.js';
import { type Stack, startStack } from '../../cli/stack/index.js';
import type { Store } from '../../store/store.js';
import type { KafkaClient } from '../../streams/kafka/client.js';
import { removeNamespace } from '../../test/support/remove-namespace.js';
import { type Cluster, watchCluster } from './cluster.js';
import { type Fleet, prepareFleet, projectFolder } from './fleet.js';
import type { Options } from './options.js';
import { waitUntil } from './wait.js';

/** All that the drill has started, and its own ways to look at it. */
export interface World {
  /** Throws if the stack is borrowed. */
  stack(): Stack;
  cluster: Cluster;
  fleet: Fleet;
  store: Store;
  kafka: KafkaClient;
  partitions: number;
  token: string;
  dropSlot(): Promise<void>;
}

export interface Run extends Pick<Lifetime, 'signal' | 'defer'> {
  dataDir: string;
  /** The file of settings of a stack that already runs. */
  borrowed: string | undefined;
  /** Ends the drill as failed. */
  fail(error: Error): void;
}

/** Fewer and larger batches. With the defaults, fourteen processes leave two cores no room to catch up after a fault. */
const forFewCores = {
  CASELINE_CONNECT_POLL_INTERVAL_MS: '200',
  CASELINE_WORKER_CONCURRENCY: '500',
  CASELINE_PARTITIONS: '4',
};

export async function openWorld({ relay }: Options, run: Run): Promise<World> {
  const { dataDir, borrowed, signal, defer, fail } = run;
  const own = borrowed ? undefined : await startStack({ dataDir, brokers: 3, onProgress: console.log, signal });
  if (own) {
    defer(() => {
      // The others would wait for a frozen one as they stop.
      for (const server of [...Object.values(own.servers), ...own.brokers]) server.thaw();
      return own.stop();
    });
    void own.failed.then(fail);
    if (relay === 'poller') await own.servers.connect.stop();
  }
  function stack(): Stack {
    if (!own) throw new Error('The servers of a borrowed stack must not be harmed.');
    return own;
  }

  const token = randomBytes(24).toString('hex');
  const addresses = own?.settings ?? (parseEnv(await readFile(borrowed as string, 'utf8')) as NodeJS.ProcessEnv);
  const env: NodeJS.ProcessEnv = {
    ...forFewCores,
    ...process.env,
    ...addresses,
    ...(relay === 'poller' && { CASELINE_CONNECT_URL: undefined }),
    // Neither may lead the drill to another database than the stack's.
    CASELINE_TENANTS: undefined,
    CASELINE_LISTS_DATABASE_URL: undefined,
    CASELINE_CONNECT_DATABASE_URL: undefined,
    CASELINE_RELAY: relay,
    CASELINE_NAMESPACE: `drill_${randomBytes(4).toString('hex')}`,
    CASELINE_ADMIN_TOKEN: token,
  };
  const settings = readSharedSettings(env);
  const project = await loadProject(projectFolder);
  const log = pino({ level: 'silent' });
  const site = await openSite(settings, project, dataFolderOf(settings, project), log);
  const { db } = site;
  if (borrowed) defer(() => removeNamespace(db, env.CASELINE_CONNECT_URL));

  const fleet = await prepareFleet({ dataDir, env, signal, onDeath: fail });
  defer(fleet.kill);
  await fleet.run('setup');
  // Without a key, so that a callback that ran twice would leave two rows.
  await db.query('create table caseline.drill_ledger (case_id uuid not null)');
  await fleet.start();

  /** Debezium may be back on it before it is dropped. */
  const dropSlot = () =>
    waitUntil('the slot to be dropped', signal, async () => {
      const slot = 'from pg_replication_slots where slot_name = $1';
      await db.query(`select pg_terminate_backend(active_pid, 1000) ${slot}`, [db.namespace]);
      return (await db.query(`select pg_drop_replication_slot(slot_name) ${slot}`, [db.namespace])).length > 0;
    });

  const { kafka } = brokersOf(settings, log);
  const store = await openStore(site, signal);
  const cluster = watchCluster(kafka, stack, dataDir);
  return { stack, cluster, fleet, store, kafka, partitions: settings.PARTITIONS, token, dropSlot };
}
