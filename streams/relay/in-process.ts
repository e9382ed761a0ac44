import type { Logger } from 'pino';
import { lanes } from '../../schemas/topics.js';
import { deleteFromOutbox, deleteTopicsFromOutbox, readOutbox } from '../../store/relay/in-process.js';
import type { Store } from '../../store/store.js';
import { Backlog } from '../backlog.js';
import type { Delivery, Reader, Source } from '../feed.js';
import { repeat, type Service, startLoops, waitOutOutages } from '../service.js';
import { Wakeup } from '../wakeup.js';

const rowsPerRead = 500;
const sweepMs = 500;
const discardEveryMs = 10_000;

/** Hands outbox rows straight to a consumer, and deletes them once it has committed their effects. */
export function openOutboxFeed(store: Store, source: Source, log: Logger): Reader {
  const backlog = new Backlog();
  const wakeup = new Wakeup();
  let hinted = false;
  const onSent = (): void => {
    hinted = true;
    wakeup.notify();
  };
  store.hints.on('sent', onSent);

  async function refill(): Promise<void> {
    hinted = false;
    // A lane is read only when all that was read from it has been deleted, so no row is read twice.
    for (const lane of lanes) {
      const topic = source.lanes[lane]?.name;
      if (topic === undefined || backlog.has(lane)) continue;
      const rows = await readOutbox(store.db, topic, rowsPerRead);
      const common = { lane, topic, partition: 0, timestamp: Date.now() };
      backlog.add(
        lane,
        0,
        rows.map(
          ({ seq, id, key, payload, traceparent }): Delivery => ({
            ...common,
            offset: seq,
            key: Buffer.from(key),
            value: payload,
            headers: { id: Buffer.from(id), traceparent: Buffer.from(traceparent) },
          }),
        ),
      );
    }
  }

  return {
    async waitForDeliveries(signal, lane) {
      while (!signal.aborted) {
        await waitOutOutages({ log, signal }, refill).catch((error) => {
          if (!signal.aborted) throw error;
        });
        if (backlog.has(lane)) return;
        if (!hinted) await wakeup.wait(signal, sweepMs);
      }
    },
    take: (limit, bulkLimit) => backlog.take(limit, bulkLimit),
    acknowledge: (deliveries) =>
      deleteFromOutbox(
        store.db,
        deliveries.map(({ offset }) => offset),
      ),
    notReady: () => undefined,
    close: async () => void store.hints.off('sent', onSent),
  };
}

/** Without Kafka nobody reads the dead letters or signals, nor an audit log that is not stored. */
export function startDiscarding({ db, topology, policy }: Store, log: Logger): Service {
  const { deadLetters, signals, audit } = topology;
  const unread = [deadLetters, signals, ...(policy.auditDays === undefined ? [audit] : [])].map(({ name }) => name);
  async function discard(): Promise<'done'> {
    await deleteTopicsFromOutbox(db, unread);
    return 'done';
  }
  return startLoops(log, (loop) => [repeat(loop, discardEveryMs, discard)]);
}
