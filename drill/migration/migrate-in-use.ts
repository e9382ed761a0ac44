import { type Api, inParallel, waiting } from '../../test/support/api.js';
import type { Namespace } from '../../test/support/namespace.js';
import { until } from '../../test/support/until.js';
import { judge } from './judge.js';
import { after, before, mapping } from './models.js';

const atOnce = 50;
const patienceMs = 20 * 60_000;

/** The way of a case up to its timer. A case is left to wait after none, one, two or all of these. */
const turns = [handIn, handIn, pay];

/** Migrates waiting cases in one batch while people, messages and timers move them on, and then lets them end. */
export async function migrateInUse(ns: Namespace, api: Api, count: number, say: (line: string) => void = () => {}) {
  await api.deploy(before);
  const ids = await startCases(api, count);
  await api.deploy(after);
  const order = { action: 'migrate-cases', filter: { type: 'lease', version: 1 }, migration: { mapping } };
  const began = performance.now();
  const forecast = await api.post('/v1/batches', { ...order, dryRun: true });
  say(`The dry run took ${((performance.now() - began) / 1000).toFixed(1)} s: ${JSON.stringify(forecast)}`);

  const { id } = await api.post('/v1/batches', order);
  let sent = 0;
  const [batch] = await Promise.all([
    endOf(api, id, ({ pending }) => {
      sent = count - pending;
    }),
    inParallel(count, atOnce, async (index) => {
      // The batch takes the cases in the same order. Each is used while its command is on the way, or a little before.
      const lead = index % 3 === 0 ? atOnce / 2 : 0;
      await until(() => sent + lead > index, Boolean, patienceMs);
      for (const turn of turns.slice(index % 4)) await turn(api, ids[index] as string, index);
    }),
  ]);
  say(`The batch is ${batch.status}: ${JSON.stringify(batch.counts)}`);

  const closable = () => ns.count(`caseline.tasks where element_id = 'close' and ended_at is null`);
  await until(closable, (open) => open === count, patienceMs);
  await endOf(api, (await api.post('/v1/batches', { action: 'complete-tasks', filter: { type: 'lease' } })).id);
  const ended = () => ns.count(`caseline.cases where type = 'lease' and status = 'completed'`);
  await until(ended, (completed) => completed === count, patienceMs);

  // The lists may still be catching up.
  const verify = () => ns.cli(['verify', '--at-rest']);
  const checker = await until(verify, ({ code }) => code === 0).catch(verify);
  return { forecast, counts: batch.counts, checker, ...(await judge(ns)) };
}

async function startCases(api: Api, count: number): Promise<string[]> {
  const started = await inParallel(count, atOnce, () => api.start('lease', { dueAt: new Date(0) }));
  const ids: string[] = started.map(({ id }) => id).sort();
  const began = Date.now();
  await inParallel(count, atOnce, async (index) => {
    for (const turn of turns.slice(0, Math.min(index % 4, 2))) await turn(api, ids[index] as string, index);
  });
  // The timers come due over three times the time that this took, which on any machine reaches into the batch.
  const spanMs = 3 * (Date.now() - began);
  await inParallel(count, atOnce, async (index) => {
    const dueAt = new Date(Date.now() + Math.random() * spanMs);
    if (index % 4 === 3) await api.message({ id: ids[index] }, 'deposit', { dueAt });
  });
  return ids;
}

/** Every other person opens the form first, and so holds the case's lock. */
async function handIn(api: Api, caseId: string, index: number): Promise<void> {
  const { tasks } = await api.get(`/v1/cases/${caseId}`);
  if (index % 8 < 4) await api.post(`/v1/tasks/${tasks[0].id}/start`);
  await api.post(`/v1/tasks/${tasks[0].id}/complete`, {}, waiting);
}

async function pay(api: Api, caseId: string): Promise<void> {
  await api.post('/v1/messages', { name: 'deposit', correlationKey: caseId });
}

function endOf(api: Api, batchId: string, noteProgress = (_: { pending: number }) => {}) {
  async function read() {
    const batch = await api.get(`/v1/batches/${batchId}`);
    noteProgress(batch.counts);
    return batch;
  }
  return until(read, ({ status }) => status !== 'running', patienceMs);
}
