import { test } from 'vitest';
import { whilePollerHeld } from '../../store/relay/hold.js';
import { untilGroupHas } from './topics.js';
import { until } from './until.js';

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

export async function whileRelayPaused<Result>(ns, work: () => Promise<Result>): Promise<Result> {
  if (ns.env.CASELINE_RELAY === 'poller') return whilePollerHeld(ns.db, work);
  const connector = `${ns.env.CASELINE_CONNECT_URL}/connectors/${ns.name}`;
  await fetch(`${connector}/pause`, { method: 'PUT' });
  await until(async () => (await (await fetch(`${connector}/status`)).json()).tasks[0].state === 'PAUSED');
  return work().finally(() => fetch(`${connector}/resume`, { method: 'PUT' }));
}
