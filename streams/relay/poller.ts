import type { Logger } from 'pino';
import type { Database } from '../../store/database/database.js';
import { DatabaseUnavailable } from '../../store/database/errors.js';
import type { Mark } from '../../store/relay/marks.js';
import { pollerOwes } from '../../store/relay/owed.js';
import { type Outlook, settleGaps } from '../../store/relay/turns.js';
import type { Store } from '../../store/store.js';
import type { KafkaClient } from '../kafka/client.js';
import { KafkaUnavailable } from '../kafka/errors.js';
import { type Loop, loopStopper, pause, repeat, type Service, waitOutOutages } from '../service.js';
import { Wakeup } from '../wakeup.js';
import { Sender } from './sender.js';

/** Under Debezium a process only looks out for a switch of relay. */
const standbyMs = 5000;
/** While another process has the turn: the pause between tries, at least and at most. */
const [yieldMs, watchMs] = [10, 1000];
const settleEveryMs = 10_000;
const farewellMs = 2000;

const isOutage = (error: unknown): boolean => error instanceof DatabaseUnavailable || error instanceof KafkaUnavailable;

/**
 * Runs in every process that has Kafka, whatever its roles and its setting: each sends after its own commits, so none
 * has to be told of another's. One that finds the turn taken can leave its rows, since a sender looks again after each turn.
 */
export function startPoller({ db, hints }: Store, kafka: KafkaClient, log: Logger, sweepMs: number): Service {
  const stopping = loopStopper();
  const loop = { log, signal: stopping.signal };
  const sender = new Sender(db, kafka);
  const wakeup = new Wakeup();
  let isHinted = false;
  let isInForce = false;
  const onCommit = (): void => {
    isHinted = true;
    wakeup.notify();
  };
  hints.on('sent', onCommit);

  async function sweep(): Promise<Outlook> {
    isHinted = false;
    const overdue = setTimeout(() => {
      if (isInForce) log.warn({ sweepMs }, 'A sweep of the outbox has outlasted its interval: the poller is behind.');
    }, sweepMs);
    try {
      for (;;) {
        const outlook = await waitOutOutages(loop, () => sender.sendBatch(), isOutage);
        isInForce = outlook.relay === 'poller';
        if (!outlook.turn || outlook.turn.isLast || loop.signal.aborted) return outlook;
      }
    } catch (error) {
      if (loop.signal.aborted) return { relay: 'poller', isOwing: true };
      throw error;
    } finally {
      clearTimeout(overdue);
    }
  }

  async function rest({ turn, isOwing }: Outlook): Promise<void> {
    if (turn) return;
    if (!isInForce) return pause(isOwing ? watchMs : standbyMs, loop.signal);
    if (isOwing) await pause(yieldMs, loop.signal);
    if (!isHinted) await wakeup.wait(loop.signal, isOwing ? Math.min(watchMs, sweepMs) : sweepMs);
  }

  const sweeping = repeat(loop, 0, async () => {
    await rest(await sweep());
    return 'more';
  });
  const settling = repeat(loop, settleEveryMs, async () => {
    if (isInForce) await settleGaps(db, loop.signal);
    return 'done';
  });

  return {
    notReady: () => undefined,
    async stop() {
      hints.off('sent', onCommit);
      stopping.abort();
      // What is left is for the next process's sweep, so a silent Kafka need not hold up the end.
      const farewell = Promise.all([sweeping, settling]).then(() => (isInForce ? sweep() : undefined));
      await new Promise((end) => {
        const patience = setTimeout(end, farewellMs);
        void farewell.then(end, end).finally(() => clearTimeout(patience));
      });
      await sender.close();
    },
  };
}

/** For a command that cannot count on a running process. Resolves once the poller owes nothing up to the mark. */
export async function sendOwed(db: Database, kafka: KafkaClient, loop: Loop, mark: Mark): Promise<void> {
  const sender = new Sender(db, kafka);
  try {
    while (await waitOutOutages(loop, () => pollerOwes(db, mark.seq))) {
      loop.signal.throwIfAborted();
      const { turn } = await waitOutOutages(loop, () => sender.sendBatch(), isOutage);
      if (!turn) await pause(100, loop.signal);
    }
  } finally {
    await sender.close();
  }
}
