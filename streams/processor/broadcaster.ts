import { advanceBroadcasts, findBroadcasts } from '../../store/messages/broadcasts.js';
import type { Store } from '../../store/store.js';
import { pause } from '../service.js';
import type { Agenda } from './agenda.js';
import { eachAlone } from './each-alone.js';

const busyMs = 20;

/** Sends the pages of the signals that are for many cases. */
export function broadcastSignals(store: Store, agenda: Agenda): Promise<void> {
  const { loop } = agenda;
  return agenda.attend('broadcasts', async () => {
    const names = await findBroadcasts(store.db);
    let hasFailed = false;
    await eachAlone(
      names,
      (name) => advanceBroadcasts(store, name),
      (signal, err) => {
        hasFailed = true;
        loop.log.error({ signal, err }, 'A signal could not be sent on, and will be tried again.');
      },
    );
    if (names.length === 0 || hasFailed) return 'done';
    await pause(busyMs, loop.signal);
    return 'more';
  });
}
