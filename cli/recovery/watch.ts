import { Connect, restartIfFailed } from '../../connectors/index.js';
import { noteRead, noteRelayed } from '../../store/recovery/bookmarks.js';
import { noteIfSlotIsGone } from '../../store/recovery/state.js';
import { hasRelayed, type Mark, markOutbox } from '../../store/relay/marks.js';
import { needsRemaking, relayState } from '../../store/relay/state.js';
import { type Loop, loopStopper, pause, type Service } from '../../streams/service.js';
import type { BrokeredSite } from '../site.js';
import { upstreamPositions } from './groups.js';

const relayEveryMs = 3000;
const upstreamEveryMs = 60_000;

/** A processor's part in recovery: it restarts a failed connector, and notes how far a repair would have to go back. */
export function startWatch(site: BrokeredSite): Service {
  const { db, log, settings } = site;
  const stopping = loopStopper();
  const loop = { log, signal: stopping.signal };
  const connect = settings.CONNECT_URL && new Connect(settings.CONNECT_URL);
  let awaited: Mark | undefined;

  async function followSlot(): Promise<void> {
    const { slot, trouble } = await relayState(db);
    if (slot?.state === 'missing') await noteIfSlotIsGone(db);
    if (needsRemaking(slot)) throw new Error(trouble);
    // A slot that somebody has made by hand is past every mark, but Debezium refuses to stream from it.
    if (slot?.state !== 'streaming') return;
    if (awaited && !(await hasRelayed(db, awaited))) return;
    if (awaited) await noteRelayed(db, awaited.seq);
    awaited = await markOutbox(db, loop.signal);
  }

  async function mindConnector(): Promise<void> {
    const restart = connect && (await restartIfFailed(db, connect));
    if (restart) log.warn(restart, 'The connector had failed, and was restarted.');
  }

  // Nothing waits for these: a silent Connect or Kafka must not hold up the end, and none has anything in hand.
  void every(loop, relayEveryMs, followSlot);
  void every(loop, relayEveryMs, mindConnector);
  void every(loop, upstreamEveryMs, async () => noteRead(db, await upstreamPositions(site)));
  return { notReady: () => undefined, stop: async () => stopping.abort() };
}

/** A trouble here may last for hours, so each is logged once. */
async function every({ log, signal }: Loop, ms: number, round: () => Promise<void>): Promise<void> {
  let trouble: string | undefined;
  while (!signal.aborted) {
    const failure = await round().then(
      () => undefined,
      (error: Error) => error.message,
    );
    if (failure && failure !== trouble && !signal.aborted) log.warn(failure);
    trouble = failure;
    await pause(ms, signal);
  }
}
