import type { Logger } from 'pino';
import { DiagnosedFailure } from '../../engine/handler-errors.js';
import type { Registry } from '../../schemas/registry.js';
import { outboundPool } from '../../schemas/topics.js';
import type { Store } from '../../store/store.js';
import { publishedInline } from '../../store/tasks/publishers.js';
import type { OpenFeed } from '../feed.js';
import type { KafkaClient } from '../kafka/client.js';
import { TopicWriter } from '../kafka/topic-writer.js';
import { loopStopper, type Service } from '../service.js';
import type { Served } from '../worker/capacity.js';
import { startWorker } from '../worker/worker.js';
import type { OutboundBinding } from './binding.types.js';
import { buildRecord } from './build-record.js';
import { encoderFor } from './encoders.js';
import { readReplies, replySourcesOf } from './replies.js';
import { failureToWrite } from './send-failure.js';

export interface ForwarderOptions {
  bindings: ReadonlyMap<string, OutboundBinding>;
  /** Absent when the relay runs in process. */
  brokered?: { kafka: KafkaClient; registry: Registry };
  /** How many tasks of each type this process has in hand at once. */
  concurrency: number;
  /** For replies whose model and binding set no time limit. */
  timeoutMs: number;
  drainMs: number;
}

/**
 * The worker of the pool `outbound`, whose tasks it publishes, and the reader of their replies. Each task type has slots
 * and a producer of its own, so a topic that is missing, forbidden or slow holds up no other.
 */
export function startForwarder(store: Store, openFeed: OpenFeed, log: Logger, options: ForwarderOptions): Service {
  const { bindings, brokered, concurrency, drainMs } = options;
  const { pools } = store.topology;
  const served = new Map<string, Served>();
  const writers: TopicWriter[] = [];
  if (brokered) {
    for (const [taskType, binding] of bindings) {
      const writer = new TopicWriter(brokered.kafka, binding.topic);
      writers.push(writer);
      served.set(taskType, { concurrency, perform: publisher(store, binding, writer, brokered.registry, options) });
    }
  } else {
    log.warn(
      `Without Kafka nothing is published, so tasks of these types stay unserved: ${[...bindings.keys()].join(', ')}. ` +
        'Give each its result with "caseline task supply", or use "caseline dev --stack kafka".',
    );
  }

  const worker = startWorker(store, openFeed, log, {
    served,
    pools: new Map([...pools].filter(([name]) => name === outboundPool)),
    sweeps: [...pools.keys()],
    concurrency: concurrency * bindings.size,
    drainMs,
  });
  const stopping = loopStopper();
  const loop = { log, signal: stopping.signal };
  const sources = brokered ? replySourcesOf(store.db.namespace, bindings) : [];
  const readers = sources.map((source) => readReplies(store, loop, openFeed, source));

  return {
    // Not the reply topics: another team's outage must not take this process out of service.
    notReady: worker.notReady,
    async stop() {
      stopping.abort();
      await Promise.all([worker.stop(), ...readers]);
      await Promise.all(writers.map((writer) => writer.close()));
    },
  };
}

function publisher(
  { db }: Store,
  binding: OutboundBinding,
  writer: TopicWriter,
  registry: Registry,
  defaults: { timeoutMs: number },
): Served['perform'] {
  const { topic, reply } = binding;
  const encode = encoderFor(binding, registry);

  return async (task, { inline, timeoutMs = reply?.timeoutMs ?? defaults.timeoutMs }) => {
    try {
      if (inline) throw new DiagnosedFailure(publishedInline(task.taskType), { permanent: true });
      const fault = await writer.write(await buildRecord(db.namespace, binding, encode, task), task.signal);
      if (fault) throw failureToWrite(topic, fault);
    } catch (error) {
      if (!(error instanceof DiagnosedFailure)) throw error;
      return { kind: 'failed', failure: error.failure, permanent: error.permanent };
    }
    return reply
      ? { kind: 'requested', replyWithinMs: timeoutMs }
      : { kind: 'completed', result: { variables: {} }, callbacks: [] };
  };
}
