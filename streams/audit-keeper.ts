import type { Logger } from 'pino';
import type { AuditRecord } from '../schemas/records.generated.js';
import { pruneAudit, storeAudit } from '../store/audit/audit-log.js';
import { BatchLimit } from '../store/batching.js';
import type { Store } from '../store/store.js';
import { consumeAll } from './consume.js';
import type { OpenFeed } from './feed.js';
import { loopStopper, repeat, type Service } from './service.js';

const [pruneEveryMs, prunePage] = [60_000, 5000];

/** Stores the audit topic in a table, and deletes from that what is older than `days`. */
export function startAuditKeeper(store: Store, openFeed: OpenFeed, log: Logger, days: number): Service {
  const { db, codec, topology } = store;
  const stopping = loopStopper();
  const loop = { log, signal: stopping.signal };
  const feed = openFeed({ group: topology.audit.name, lanes: { normal: topology.audit } });
  const limit = new BatchLimit();
  const running = Promise.all([
    consumeAll<AuditRecord>(loop, feed, limit, {
      decode: ({ value }) => codec.decode('audit', value),
      handle: (records) => limit.measure(records.length, () => storeAudit(db, records)),
    }),
    repeat(loop, pruneEveryMs, async () => ((await pruneAudit(db, days, prunePage)) < prunePage ? 'done' : 'more')),
  ]);

  return {
    // Cases run on without it, and the topic keeps the records.
    notReady: () => undefined,
    async stop() {
      stopping.abort();
      await running;
      await feed.close();
    },
  };
}
