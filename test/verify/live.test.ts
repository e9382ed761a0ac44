// The checker runs again and again beside the permit example, and must never raise an alarm.
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import permit from '../../examples/permit/caseline.config.js';
import { deploy } from '../../store/deployments/deploy.js';
import { idAt } from '../../store/ids.js';
import { verify } from '../../store/verify/verify.js';
import { taskAt } from '../support/api.js';
import { startEmbedded } from '../support/embedded.js';
import { until } from '../support/until.js';
import { ByHand } from './by-hand.js';
import { violationsIn } from './sites.js';

async function openOffice(env = {}) {
  const { api, store, stop } = await startEmbedded(
    { tasks: permit.tasks, services: permit.services },
    { ...token, ...env },
  );
  onTestFinished(stop);
  const files = ['permit.bpmn', 'permit.schema.json'].map((name) => ({
    name,
    bytes: readFileSync(`examples/permit/models/${name}`),
  }));
  await new ByHand(store).request(await deploy(store, files, 'admin'));
  const acknowledged = [];

  const command = async (path: string, body = {}) =>
    acknowledged.push({ kind: 'command', ...(await api.post(path, body)) });

  async function handIn(id: string, elementId: string, dossier = {}) {
    const found = await api.caseWhen(id, (found) => taskAt(found, elementId) && !found.lock);
    await command(`/v1/tasks/${taskAt(found, elementId).id}/complete`, { dossier });
  }

  async function apply(floorArea: number | undefined, then: (id: string) => Promise<unknown>, until) {
    const { id } = await api.start(
      'permit',
      { address: '12 Quay Street', floorArea },
      { businessKey: `P-${floorArea}` },
    );
    acknowledged.push({ kind: 'start', caseId: id });
    await then(id);
    return api.caseWhen(id, until);
  }

  async function withdraw(correlationKey: string) {
    const { messageId } = await api.post('/v1/messages', { name: 'withdrawn', correlationKey, id: 'letter' });
    acknowledged.push({ kind: 'message', id: messageId });
  }

  const hasEnded = ({ status }) => status !== 'active';
  const nothing = async () => {};
  const work = () =>
    Promise.all([
      apply(85, (id) => handIn(id, 'review', { approved: true }), hasEnded),
      apply(900, nothing, hasEnded),
      apply(60, () => withdraw('P-60'), hasEnded),
      apply(250, (id) => command(`/v1/cases/${id}/cancel`), hasEnded),
      apply(undefined, nothing, ({ incidents }) => incidents.length > 0),
      apply(
        240,
        (id) => handIn(id, 'supply-drawings', { drawings: 'https://files.example/plan.pdf' }),
        (found) => taskAt(found, 'consult-neighbours'),
      ),
    ]);

  /** Verifies for as long as the work lasts, and once more when all has come to rest. */
  async function verifiedBeside(working: Promise<unknown>) {
    let isWorking = true;
    const done = working.finally(() => (isWorking = false));
    async function watch() {
      do expect(violationsIn(await verify(store, { acknowledged: [...acknowledged] }))).toEqual([]);
      while (isWorking);
    }
    await Promise.all([done, watch()]);
    return until(
      () => verify(store, { acknowledged, atRest: true }),
      ({ ok }) => ok,
    );
  }
  return { api, store, work, verifiedBeside };
}

const token = { CASELINE_SERVICE_PAYMENTS_TOKEN: 'shared-with-payments' };
const uncheckedIn = ({ unchecked }) => Object.fromEntries(unchecked.map(({ name, count }) => [name, count]));

test('permits on every path pass while they run, at rest, archived and erased', async () => {
  const { api, store, work, verifiedBeside } = await openOffice();
  const working = work();

  const verdict = await verifiedBeside(working);

  expect(verdict.unchecked).toEqual([]);
  expect(verdict.checks.filter(({ checked }) => checked === 0).map(({ name }) => name)).toEqual(['timers']);
  expect(Object.keys(uncheckedIn(await verify(store)))).toEqual(['no-journal', 'not-at-rest']);

  const [granted, refused, withdrawn] = await working;
  const tidying = Promise.all([
    api.post(`/v1/cases/${granted.id}/erase`),
    api.post(`/v1/cases/${withdrawn.id}/erase`),
    api.post(`/v1/cases/${refused.id}/archive`).then(() => api.caseWhen(refused.id, ({ archivedAt }) => archivedAt)),
  ]);

  expect(uncheckedIn(await verifiedBeside(tidying))).toEqual({ erased: 2 });
});

test('what retention has deleted is not taken for lost, and is named as not checked', async () => {
  const periods = ['TOPIC_RETENTION', 'OUTBOX_RETENTION', 'REQUEST_RETENTION', 'DELETE_AFTER'];
  const { api, store, work, verifiedBeside } = await openOffice(
    Object.fromEntries(periods.map((name) => [`CASELINE_${name}`, 'PT1S'])),
  );
  const rowsLeft = 'select from caseline.cases where status <> $1 union all select from caseline.messages';
  async function workAndForget() {
    const ended = (await work()).filter(({ status }) => status !== 'active');
    await store.db.query('update caseline.messages set expires_at = now()');
    for (const { id } of ended) await api.post(`/v1/cases/${id}/archive`);
    await until(async () => (await store.db.query(rowsLeft, ['active'])).length === 0);
  }

  const verdict = await verifiedBeside(workAndForget());

  // Four starts, a hand-in, a cancellation and a message.
  expect(uncheckedIn(verdict)).toEqual({ removed: 7, deleted: undefined });
  const younger = idAt(new Date(Date.now() + 3_600_000));
  const acknowledged = [
    { kind: 'start', caseId: younger },
    { kind: 'message', id: younger },
    { kind: 'cancel', caseId: younger, commandId: younger },
  ];
  expect(violationsIn(await verify(store, { acknowledged }))).toHaveLength(3);
});
