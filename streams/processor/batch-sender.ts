import { advanceBatch, findRunningBatches } from '../../store/batches/pages.js';
import type { Store } from '../../store/store.js';
import { pause } from '../service.js';
import type { Agenda } from './agenda.js';
import { eachAlone } from './each-alone.js';

const busyMs = 20;

/** Sends the pages of the running batches. All that it knows is in the database, so any processor can take over. */
export function sendBatches(store: Store, agenda: Agenda): Promise<void> {
  const { loop } = agenda;
  return agenda.attend('batches', async () => {
    const running = await findRunningBatches(store);
    await eachAlone(
      running,
      ({ id }) => advanceBatch(store, id),
      ({ id }, err) => loop.log.error({ batchId: id, err }, 'A batch could not go on, and will be tried again.'),
    );
    if (!running.some(({ isLively }) => isLively)) return 'done';
    await pause(busyMs, loop.signal);
    return 'more';
  });
}
