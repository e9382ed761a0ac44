import type { AuditRecord } from '../../schemas/records.generated.js';
import { addToOutbox, type Outgoing } from '../outbox.js';
import type { Store } from '../store.js';

export const auditOutcomes = ['read', 'changed', 'repeated', 'refused', 'hidden'] as const;
export type AuditOutcome = (typeof auditOutcomes)[number];

export function auditToSend({ codec, topology: { audit } }: Store, record: AuditRecord): Outgoing {
  return { topic: audit.name, key: record.id, payload: codec.encode(audit, record) };
}

/** For records that have no change to commit with. */
export async function publishAudit(store: Store, records: AuditRecord[]): Promise<void> {
  await addToOutbox(
    store.db,
    records.map((record) => auditToSend(store, record)),
  );
  store.hints.emit('sent');
}
