// More partitions move most keys. A case's next record would overtake one that still waits on its old partition, so
// nothing is relayed from before the readers have caught up until after the topics have grown.
import { Connect } from '../connectors/index.js';
import { whilePollerHeld } from '../store/relay/hold.js';
import { relayInForce } from '../store/relay/state.js';
import { whileSoleSetup } from '../store/setup/checks.js';
import type { KafkaClient } from '../streams/kafka/client.js';
import { groupOffsets, lagOf } from '../streams/kafka/group-offsets.js';
import { partitionCounts, raisePartitions } from '../streams/kafka/partitions.js';
import { pause } from '../streams/service.js';
import { refuseBeforeRepair } from './recovery/halts.js';
import { demand } from './settings/settings.js';
import type { Site } from './site.js';
import { UsageError } from './usage-error.js';

export interface Reading {
  group: string;
  topics: string[];
}

export interface Growth {
  topics: string[];
  count: number;
  /** The groups to which the order of a case's records matters. */
  inOrder: Reading[];
  patienceMs: number;
}

/** Returns how many partitions each topic had. Safe to repeat, which also starts a connector that a kill left stopped. */
export function addPartitions(
  site: Site,
  kafka: KafkaClient,
  { topics, count, inOrder, patienceMs }: Growth,
  signal: AbortSignal,
): Promise<Map<string, number>> {
  return whileSoleSetup(site.db, async () => {
    await refuseBeforeRepair(site);
    const before = await partitionCounts(kafka, topics);
    for (const [topic, had] of before) {
      if (had > count) throw new UsageError(`Topic ${topic} has ${had} partitions, and Kafka cannot take any away.`);
    }
    const growing = topics.filter((topic) => before.get(topic) !== count);
    await whileRelayHeld(site, async () => {
      if (growing.length === 0) return;
      await untilCaughtUp(kafka, inOrder, patienceMs, signal);
      await raisePartitions(kafka, growing, count);
      while ([...(await partitionCounts(kafka, growing)).values()].some((now) => now < count)) await pause(100, signal);
    });
    return before;
  });
}

/** Either relay goes on with a new producer, which knows all the partitions. */
async function whileRelayHeld({ db, settings }: Site, work: () => Promise<void>): Promise<void> {
  if ((await relayInForce(db)) !== 'debezium') return whilePollerHeld(db, work);
  const connect = new Connect(demand(settings, ['CONNECT_URL'], 'the connector must stop for a moment.').CONNECT_URL);
  try {
    await connect.stop(db.namespace);
    await work();
  } finally {
    await connect.resume(db.namespace);
  }
}

async function untilCaughtUp(
  kafka: KafkaClient,
  readings: Reading[],
  patienceMs: number,
  signal: AbortSignal,
): Promise<void> {
  const deadline = Date.now() + patienceMs;
  for (const { group, topics } of readings) {
    for (;;) {
      signal.throwIfAborted();
      const lag = (await groupOffsets(kafka, group, topics)).reduce((sum, partition) => sum + lagOf(partition), 0);
      if (lag === 0) break;
      if (Date.now() > deadline) {
        throw new UsageError(
          `Group ${group} is still ${lag} record(s) behind, which newer ones would overtake. Nothing was changed. ` +
            'See that it is being read, and try again or give it longer with --patience.',
        );
      }
      await pause(100, signal);
    }
  }
}
