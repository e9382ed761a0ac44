import { test } from 'vitest';
import { untilGroupHas } from './topics.js';

export const relays = ['debezium', 'poller', 'embedded'];

/** The relay of every namespace on the stack whose test names none. `npm run drill -- matrix` tries each. */
export const relay = process.env.TEST_RELAY || 'debezium';
if (!relays.includes(relay)) throw new Error(`TEST_RELAY must be one of ${relays.join(', ')}.`);

export const hasKafka = relay !== 'embedded';

/** For what the in-process relay does not have: topics to read or write, offsets and shares of partitions. */
export const testWithKafka: typeof test.skip = hasKafka ? test : test.skip;

/** Waits until this many processes read for one of the namespace's groups. In process each does from its start. */
export async function untilReaders(ns, group: string, count: number): Promise<void> {
  if (ns.env.CASELINE_RELAY !== 'embedded') await untilGroupHas(ns.kafka, `${ns.name}.${group}`, count);
}
