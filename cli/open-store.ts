import { EventEmitter } from 'node:events';
import { DAY_MS } from '../engine/time/duration.js';
import { Codec, SchemaNotRegistered } from '../schemas/codec.js';
import { outboundPool } from '../schemas/topics.js';
import type { EquippedHook } from '../store/archiving/archive.types.js';
import { markHook } from '../store/archiving/hook-mark.js';
import { RecentData } from '../store/cases/case-data.js';
import { Catalogs } from '../store/models/catalogs.js';
import { Models } from '../store/models/models.js';
import { SchemaTable } from '../store/relay/schema-table.js';
import { relayInForce } from '../store/relay/state.js';
import { missingSetup } from '../store/setup/checks.js';
import type { Policy, Store } from '../store/store.js';
import { correlationHeaderOf } from '../streams/outbound/build-record.js';
import { listsOf } from './lists-database.js';
import { whenServersAnswer } from './patience.js';
import { retentionOf } from './settings/retention.js';
import type { Site } from './site.js';
import { UsageError } from './usage-error.js';

/** Waits for the database and the registry, and refuses a namespace that `setup` has not prepared for this release. */
export function openStore(site: Site, signal: AbortSignal, hook?: EquippedHook): Promise<Store> {
  return whenServersAnswer({ log: site.log, signal }, async () => {
    const store = await openStoreToRead(site, hook);
    await markHook(site.db, site.project.config.beforeArchive);
    return store;
  });
}

/** Writes nothing, and waits for no server that is down. */
export async function openStoreToRead(site: Site, hook?: EquippedHook): Promise<Store> {
  const { db, topology, brokered } = site;
  const notSetUp = (reason: string, otherwise = '') =>
    new UsageError(
      `Namespace "${db.namespace}" is not set up: ${reason}. Run "caseline setup" for this project${otherwise}.`,
    );

  const missing = await missingSetup(db, topology);
  if (missing) throw notSetUp(missing);
  await demandSameKindOfRelay(site);
  const codec = await Codec.open(brokered?.registry ?? new SchemaTable(db), topology.topics).catch((error) => {
    if (!(error instanceof SchemaNotRegistered)) throw error;
    throw notSetUp(error.message, brokered && ', or "caseline recover" if the registry has lost it');
  });
  const models = new Models();
  return {
    db,
    lists: listsOf(site),
    topology,
    codec,
    models,
    catalogs: new Catalogs(models),
    recentData: new RecentData(),
    policy: policyOf(site, hook),
    log: site.log,
    // Each feed listens, and a project may have any number of pools.
    hints: (new EventEmitter() as Store['hints']).setMaxListeners(0),
  };
}

/** An embedded process would take the rows meant for Kafka, and each kind writes schema ids that the other cannot read. */
async function demandSameKindOfRelay({ db, brokered }: Site): Promise<void> {
  const relay = await relayInForce(db);
  if ((relay === 'embedded') === !brokered) return;
  throw new UsageError(`Namespace "${db.namespace}" was set up for another relay. Set CASELINE_RELAY=${relay}.`);
}

function policyOf({ settings, project }: Site, hook: EquippedHook | undefined): Policy {
  return {
    limits: {
      modelBytes: settings.MAX_MODEL_BYTES,
      dossierBytes: settings.MAX_DOSSIER_BYTES,
      dossierDepth: settings.MAX_DOSSIER_DEPTH,
      stepsPerTransaction: settings.MAX_STEPS,
      loopItems: settings.MAX_LOOP_ITEMS,
      callDepth: settings.MAX_CALL_DEPTH,
      batchItems: settings.MAX_BATCH_ITEMS,
      backlog: settings.MAX_BACKLOG,
    },
    attempts: settings.TASK_ATTEMPTS,
    firstRetryDelayMs: settings.TASK_RETRY_DELAY_MS,
    workerLeaseMs: settings.WORKER_LEASE_MS,
    userLeaseMs: settings.USER_LEASE_MS,
    batchPageSize: settings.BATCH_PAGE_SIZE,
    archiving: {
      after: settings.ARCHIVE_AFTER,
      hook,
      hookTimeoutMs: settings.ARCHIVE_HOOK_TIMEOUT_MS,
    },
    timeZone: project.timeZone,
    functions: project.functions,
    grants: new Map(Object.entries(project.config.rights ?? {})),
    auditDays: settings.AUDIT_STORE ? settings.AUDIT_RETENTION / DAY_MS : undefined,
    retention: retentionOf(settings),
    pools: new Set(project.pools),
    poolByTaskType: new Map([
      ...[...project.tasks].flatMap(([type, { pool }]) => (pool ? [[type, pool] as const] : [])),
      ...[...project.outbound.keys()].map((type) => [type, outboundPool] as const),
    ]),
    externalTasks: project.externalTasks,
    replyByTaskType: new Map(
      [...project.outbound].flatMap(([type, { reply }]) =>
        reply ? [[type, { topic: reply.topic, header: correlationHeaderOf(reply) }] as const] : [],
      ),
    ),
  };
}
