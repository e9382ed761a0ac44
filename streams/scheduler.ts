import { BatchLimit, isolateFaults } from '../store/batching.js';
import { findDueCases, wakeCases } from '../store/due.js';
import type { Store } from '../store/store.js';
import { type Loop, repeat } from './service.js';

const intervalMs = 200;

/** Acts on every lease, delay, timer and pause that has run out. */
export function schedule(store: Store, loop: Loop): Promise<void> {
  const limit = new BatchLimit();
  return repeat(loop, intervalMs, async () => {
    const { size } = limit;
    const caseIds = await findDueCases(store, size);
    await isolateFaults(
      caseIds,
      (part) => limit.measure(part.length, () => wakeCases(store, part)),
      (caseId, err) => loop.log.error({ caseId, err }, 'A due case could not be woken.'),
    );
    return caseIds.length >= size ? 'more' : 'done';
  });
}
