import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { model } from '../../test/engine/model-builder.js';
import type { Namespace } from '../../test/support/namespace.js';
import { send } from '../../test/support/topics.js';
import { dossier } from '../models/index.js';
import { timed } from '../tools/open-loop.js';

const invoice = model('invoice').catchEvent('paid', { message: 'paid' }).end();
const recordsPerSend = 1000;

/** Starts and messages through `<ns>.inbound`, with and without a crowd of other subscriptions. */
export async function measureInbound(ns: Namespace, size = 10_000, crowd = 1_000_000): Promise<Record<string, number>> {
  const { api } = await ns.serve();
  await api.deploy(invoice);
  await ratesOf(ns, Math.ceil(size / 2));

  // Once before and once after, so that neither warmer compilers nor fuller tables pass for the crowd's effect.
  const before = await ratesOf(ns, size);
  await ns.db.query(
    `insert into caseline.subscriptions (case_id, token_id, address, repeats, since)
     select gen_random_uuid(), 1, gen_random_uuid(), false, now() from generate_series(1, $1)`,
    [crowd],
  );
  const crowded = await ratesOf(ns, size);
  await ns.db.query('truncate caseline.subscriptions');
  const after = await ratesOf(ns, size);

  const alone = { starts: (before.starts + after.starts) / 2, messages: (before.messages + after.messages) / 2 };
  const withCrowd = `with ${crowd.toLocaleString('en')} subscriptions`;
  return {
    'Starts a second': alone.starts,
    'Messages a second': alone.messages,
    [`Starts ${withCrowd}, %`]: (100 * crowded.starts) / alone.starts,
    [`Messages ${withCrowd}, %`]: (100 * crowded.messages) / alone.messages,
  };
}

/** Each is timed from the first send until the database shows every case started, or completed by its message. */
async function ratesOf(ns: Namespace, size: number): Promise<{ starts: number; messages: number }> {
  // What filling the table has left to do must not fall into the measurement.
  await ns.db.query('vacuum analyze caseline.subscriptions');
  await ns.db.query('checkpoint');
  const keys = Array.from({ length: size }, () => randomUUID());

  async function rateOf(record: object, counted: string): Promise<number> {
    const goal = (await ns.count(counted)) + size;
    const messages = keys.map((key) => ({ key, value: JSON.stringify({ ...record, id: key, correlationKey: key }) }));
    const ms = await timed(async () => {
      while (messages.length > 0) await send(ns.kafka, `${ns.name}.inbound`, messages.splice(0, recordsPerSend));
      while ((await ns.count(counted)) < goal) await setTimeout(100);
    });
    return size / (ms / 1000);
  }
  return {
    starts: await rateOf({ kind: 'start', name: 'invoice', payload: dossier }, 'caseline.cases'),
    messages: await rateOf({ name: 'paid', payload: { paid: true } }, `caseline.cases where status = 'completed'`),
  };
}
