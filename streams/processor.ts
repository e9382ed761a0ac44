import type { Logger } from 'pino';
import type { Store } from '../store/store.js';
import { runArchiver } from './archiver.js';
import { sendBatches } from './batch-sender.js';
import { broadcastSignals } from './broadcaster.js';
import { processCommands } from './case-processor.js';
import type { OpenFeed } from './feed.js';
import type { Binding } from './inbound/bindings.js';
import { readInbound } from './inbound/read-inbound.js';
import type { KafkaClient } from './kafka/client.js';
import { runPruner } from './retention/pruner.js';
import { expireMessages, schedule, startOnTime } from './scheduler.js';
import { loopStopper, type Service } from './service.js';

/** The `processor` role. */
export function startProcessor(
  store: Store,
  openFeed: OpenFeed,
  log: Logger,
  bindings: Binding[],
  kafka?: KafkaClient,
): Service {
  const stopping = loopStopper();
  const loop = { log, signal: stopping.signal };
  const feed = openFeed(store.topology.commands);
  const running = Promise.all([
    processCommands(store, loop, feed),
    schedule(store, loop),
    startOnTime(store, loop),
    sendBatches(store, loop),
    broadcastSignals(store, loop),
    expireMessages(store, loop),
    runArchiver(store, loop),
    ...bindings.map((binding) => readInbound(store, loop, openFeed, binding)),
    runPruner(store, loop, bindings, kafka),
  ]);

  return {
    // Not the bindings' feeds: cases run on without another team's topic.
    notReady: () => feed.notReady(),
    async stop() {
      stopping.abort();
      await running;
      await feed.close();
    },
  };
}
