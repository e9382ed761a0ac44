import type { Logger } from 'pino';
import type { AuditRecord } from '../schemas/records.generated.js';
import { storeAudit } from '../store/audit/audit-log.js';
import { BatchLimit } from '../store/batching.js';
import type { Store } from '../store/store.js';
import { consumeAll } from './consume.js';
import type { OpenFeed } from './feed.js';
import { loopStopper, type Service } from './service.js';

/** Stores the audit topic in a table. */
export function startAuditKeeper(store: Store, openFeed: OpenFeed, log: Logger): Service {
  const { db, codec, topology } = store;
  const stopping = loopStopper();
  const loop = { log, signal: stopping.signal };
  const feed = openFeed({ group: topology.audit.name, lanes: { normal: topology.audit } });
  const limit = new BatchLimit();
  const running = consumeAll<AuditRecord>(loop, feed, limit, {
    decode: ({ value }) => codec.decode('audit', value),
    handle: (records) => limit.measure(records.length, () => storeAudit(db, records)),
  });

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
