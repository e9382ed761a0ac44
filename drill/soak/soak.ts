import { openLoop } from '../../bench/tools/open-loop.js';
import { commandTopicsOf, topologyOf } from '../../schemas/topics.js';
import { pause } from '../../streams/service.js';
import type { Namespace } from '../../test/support/namespace.js';
import { expireRecords } from '../../test/support/topics.js';
import { until } from '../../test/support/until.js';
import { hasGrown, type Sample, trendsOf } from './flatness.js';
import { order, placeOrder } from './orders.js';
import { walOfOthers } from './quiet.js';
import { describeGrowth, heading, inMiB, lineOf } from './report.js';
import { takeSample } from './sample.js';

export interface Options {
  minutes: number;
  perSecond: number;
}

type Server = Awaited<ReturnType<Namespace['serve']>>;

const topicSeconds = 20;
const sampleEveryMs = 5000;
const linesPrinted = 12;

/** Setup is not given these, so Kafka itself deletes nothing while the soak runs. */
export const shortRetention = {
  CASELINE_TOPIC_RETENTION: `PT${topicSeconds}S`,
  CASELINE_OUTBOX_RETENTION: 'PT10S',
  CASELINE_INBOX_RETENTION: 'PT40S',
  CASELINE_REQUEST_RETENTION: 'PT15S',
  CASELINE_AUDIT_RETENTION: 'PT30S',
  CASELINE_ARCHIVE_AFTER: 'PT10S',
  CASELINE_DELETE_AFTER: 'PT20S',
};

/** Yields each thing that is wrong as it is found. */
export async function* soak(
  ns: Namespace,
  server: Server,
  options: Options,
  signal: AbortSignal,
): AsyncGenerator<string> {
  await server.api.deploy(order);
  const { samples, failures } = await runLoad(ns, server, options, signal);
  const trends = trendsOf(samples);
  const grown = trends.filter(hasGrown);
  console.log(`\n${trends.length - grown.length} of ${trends.length} measures are flat.`);
  yield* grown.map(describeGrowth);
  if (failures.length > 0) yield `${failures.length} cases failed. The first: ${failures[0]}`;
  const errors = server.output.split('\n').filter((line) => /"level":(50|60|"error"|"fatal")/.test(line));
  if (errors.length > 0) yield `Caseline logged ${errors.length} errors. The first: ${errors[0]}`;
  yield* await faultsWhenQuiet(ns);
}

async function runLoad(ns: Namespace, server: Server, { minutes, perSecond }: Options, signal: AbortSignal) {
  const samples: Sample[] = [];
  const failures: string[] = [];
  const startedAt = performance.now();
  const seconds = () => (performance.now() - startedAt) / 1000;
  const goesOn = () => seconds() < minutes * 60 && !signal.aborted;
  let cases = 0;

  async function runCase(number: number): Promise<void> {
    try {
      await placeOrder(server.api, number);
      cases++;
    } catch (error) {
      failures.push((error as Error).message);
    }
  }
  async function watch(): Promise<void> {
    console.log(heading);
    for (let printed = 0; goesOn(); ) {
      await pause(sampleEveryMs - ((seconds() * 1000) % sampleEveryMs), signal);
      signal.throwIfAborted();
      await expireCommands(ns);
      const sample = { seconds: seconds(), cases, ...(await takeSample(ns.db, server)) };
      samples.push(sample);
      const due = Math.floor((sample.seconds / (minutes * 60)) * linesPrinted);
      if (due > printed) console.log(lineOf(sample));
      printed = due;
    }
  }
  await Promise.all([openLoop(perSecond, goesOn, runCase), watch()]);
  return { samples, failures };
}

/**
 * The inbox waits for Kafka to delete a command, and a broker looks for old records only every five minutes.
 * None goes before it was seen to be read: with so short a period, a busy machine would make that a loss.
 */
async function expireCommands({ db, kafka, name }: Namespace): Promise<void> {
  const passed = await db.query<{ topic: string; at: Date }>(
    `select topic, max(marked_at) as at from caseline.checkpoints
     where topic = any($1::text[]) and passed_at is not null group by topic`,
    [commandTopicsOf(topologyOf(name, []))],
  );
  for (const { topic, at } of passed) {
    await expireRecords(kafka, topic, Math.min(at.getTime(), Date.now() - topicSeconds * 1000));
  }
}

async function faultsWhenQuiet(ns: Namespace): Promise<string[]> {
  // Archiving the last cases still writes to the outbox.
  const left = () => ns.count(`caseline.cases where status <> 'active' and archived_at is null`);
  await until(left, (count) => count === 0);
  const { written, pinned, outboxRows, seconds } = await walOfOthers(ns.db, ns.env.CASELINE_DATABASE_URL, 64);
  console.log(
    `With the outbox quiet, others wrote ${inMiB(written)} MiB of WAL. ` +
      `After ${Math.round(seconds)} seconds the slot pinned ${inMiB(pinned)} MiB of it.`,
  );
  if (outboxRows > 0) return [`The outbox was not quiet: it got ${outboxRows} rows.`];
  return pinned > 0 ? ['A quiet outbox pins WAL.'] : [];
}
