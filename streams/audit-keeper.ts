import type { Logger } from 'pino';
import type { AuditRecord } from '../schemas/records.generated.js';
import { storeAudit } from '../store/audit/audit-log.js';
import { BatchLimit } from '../store/commits/batch-limit.js';
import type { Store } from '../store/store.js';
import { type Consumer, consumeAll } from './consume.js';
import type { OpenFeed } from './feed.js';
import { type Service, startLoops } from './service.js';

/** Stores the audit topic in a table. */
export function startAuditKeeper(store: Store, openFeed: OpenFeed, log: Logger): Service {
  const { db, codec, topology } = store;
  const feed = openFeed({ group: topology.audit.name, lanes: { normal: topology.audit } });
  const limit = new BatchLimit();
  const consumer: Consumer<AuditRecord> = {
    decode: ({ value }) => codec.decode('audit', value),
    handle: (records) => limit.measure(records.length, () => storeAudit(db, records)),
  };
  // It is always ready: cases run on without it, and the topic keeps the records.
  return startLoops(log, (loop) => [consumeAll(loop, feed, limit, consumer)], { close: () => feed.close() });
}
