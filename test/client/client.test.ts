import { afterAll, expect, test } from 'vitest';
import { CaselineError, createClient } from '../../sdk/client/index.js';
import { model } from '../engine/model-builder.js';
import { startEmbedded } from '../support/embedded.js';

const { api, stop } = await startEmbedded();
afterAll(stop);
const { url, token } = api;
const client = createClient({ url, token });
const deploy = (id: string) =>
  client.deploy({ files: [{ name: `${id}.bpmn`, content: model(id).userTask('review').end().xml() }] });

test('a call whose answer is lost is sent again under the same key, and takes effect once', async () => {
  await deploy('lost');
  const keys: string[] = [];
  const faults = [
    () => Promise.reject(new TypeError('terminated')),
    async () => new Response('Bad gateway', { status: 502 }),
  ];
  async function lossy(address, request) {
    keys.push(request.headers.get('idempotency-key'));
    const response = await fetch(address, request);
    return faults.shift()?.() ?? response;
  }

  const started = await createClient({ url, token, fetch: lossy }).startCase({ type: 'lost' });

  expect(keys).toEqual([keys[0], keys[0], keys[0]]);
  expect((await client.listCases({ type: 'lost' })).items.map(({ id }) => id)).toEqual([started.id]);
  expect((await client.startCase({ type: 'lost' })).id).not.toBe(started.id);
});

test('a refusal is thrown at once, with its code, cause and fix', async () => {
  let attempts = 0;
  const counting = createClient({ url, token, fetch: (...given) => ++attempts && fetch(...given) });

  const error = await counting.startCase({ type: 'permt' }).catch((thrown) => thrown);

  expect(error).toBeInstanceOf(CaselineError);
  expect(error).toMatchObject({
    status: 404,
    code: 'CASE_TYPE_NOT_FOUND',
    message: 'No case type "permt" is deployed.',
    fix: expect.any(String),
  });
  expect(attempts).toBe(1);
});

test('it gives up on a server that hangs, and at once when it is told to', async () => {
  const hanging = (_, { signal }) =>
    new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  await expect(createClient({ url, token, fetch: hanging, timeoutMs: 5, retryForMs: 0 }).getMe()).rejects.toMatchObject(
    { code: 'UNREACHABLE', status: 0 },
  );

  const stopping = new AbortController();
  const call = createClient({ url, token, fetch: hanging }).getMe({}, { signal: stopping.signal });
  setImmediate(() => stopping.abort(new Error('Enough')));
  await expect(call).rejects.toThrow('Enough');
});

test('a list is one page when awaited, and all items when gone through', async () => {
  await deploy('paged');
  const ids: string[] = [];
  for (let count = 0; count < 5; count++) ids.push((await client.startCase({ type: 'paged' })).id);

  const seen: string[] = [];
  for await (const { caseId } of client.listTasks({ type: 'paged', limit: 2 })) seen.push(caseId);

  expect(seen.sort()).toEqual(ids.sort());
  expect((await client.listTasks({ type: 'paged', limit: 2 })).items).toHaveLength(2);
});

test("the lists show the client's own last write", async () => {
  await deploy('own');
  const { tasks } = await client.startCase({ type: 'own' }, { wait: 10 });
  expect((await client.getWorkList({ type: ['own', 'other'] })).items).toHaveLength(1);
  await client.completeTask({ id: tasks[0].id });
  expect(await client.getWorkList({ type: 'own' })).toMatchObject({ items: [], behind: false });
});

test('a dossier is patched by its tag, and an id cannot lead to another route', async () => {
  await deploy('patched');
  const { id } = await client.startCase({ type: 'patched', dossier: { amount: 1 } });
  const { etag } = await client.getDossier({ id });

  expect((await client.patchDossier({ id, etag, patch: { amount: 2 } })).dossier).toEqual({ amount: 2 });
  await expect(client.patchDossier({ id, etag, patch: [{ op: 'remove', path: '/amount' }] })).rejects.toMatchObject({
    status: 412,
  });
  await expect(client.getCase({ id: `${id}/dossier` })).rejects.toMatchObject({ code: 'CASE_NOT_FOUND' });
  await expect(client.getCase({ id: '..' })).rejects.toThrow('needs "id"');
});
