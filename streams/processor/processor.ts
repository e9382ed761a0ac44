import type { Logger } from 'pino';
import type { Store } from '../../store/store.js';
import type { OpenFeed } from '../feed.js';
import type { Binding } from '../inbound/bindings.js';
import { readInbound } from '../inbound/read-inbound.js';
import type { KafkaClient } from '../kafka/client.js';
import { runPruner } from '../retention/pruner.js';
import { type Loop, type Service, startLoops } from '../service.js';
import { Agenda } from './agenda.js';
import { runArchiver } from './archiver.js';
import { sendBatches } from './batch-sender.js';
import { broadcastSignals } from './broadcaster.js';
import { processCommands } from './case-processor.js';
import { expireMessages, schedule, startOnTime } from './scheduler.js';

/** The `processor` role. */
export function startProcessor(
  store: Store,
  openFeed: OpenFeed,
  log: Logger,
  bindings: Binding[],
  kafka?: KafkaClient,
): Service {
  const feed = openFeed(store.topology.commands);
  function loops(loop: Loop): Promise<void>[] {
    const agenda = new Agenda(store.db, loop);
    return [
      processCommands(store, loop, feed),
      agenda.looking,
      schedule(store, agenda),
      startOnTime(store, agenda),
      sendBatches(store, agenda),
      broadcastSignals(store, agenda),
      expireMessages(store, agenda),
      runArchiver(store, agenda),
      ...bindings.map((binding) => readInbound(store, loop, openFeed, binding)),
      runPruner(store, loop, bindings, kafka),
    ];
  }
  // Not the bindings' feeds: cases run on without another team's topic.
  return startLoops(log, loops, feed);
}
