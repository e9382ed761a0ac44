import { once } from 'node:events';
import { afterAll, expect, test } from 'vitest';
import { startTwoTenants } from '../support/embedded.js';
import { everyRow } from '../support/every-row.js';
import { keptLog } from '../support/kept-log.js';
import { until } from '../support/until.js';
import { bankContract, charge, charged, job, startServer } from './support.js';

const issuer = await startServer(() => [200, { access_token: `issued-token-${issuer.seen.length}` }], afterAll);
const bank = await startServer(() => [201, charged], afterAll);
const { log, lines } = keptLog();
const { acme, globex, stop } = await startTwoTenants(
  {
    services: { bank: { contract: bankContract, credentials: 'oauth' } },
    tasks: { call: { service: 'bank', ...charge, errors: { 402: 'DECLINED' } } },
  },
  {
    CASELINE_SERVICE_BANK_URL: `${bank.url}/shared`,
    CASELINE_SERVICE_BANK_TOKEN_URL: issuer.url,
    CASELINE_SERVICE_BANK_CLIENT_ID: 'shared',
    CASELINE_SERVICE_BANK_CLIENT_SECRET: 'secret-of-all',
    CASELINE_SERVICE_BANK_URL_FOR_GLOBEX: `${bank.url}/globex`,
    CASELINE_SERVICE_BANK_CLIENT_ID_FOR_GLOBEX: 'globex',
    CASELINE_SERVICE_BANK_CLIENT_SECRET_FOR_GLOBEX: 'secret-of-globex',
  },
  log,
);
afterAll(stop);
const { api, store } = acme;
for (const kind of ['serviceTask', 'inlineTask']) await api.deploy(job(kind, kind));
await globex.api.deploy(job('serviceTask'));

function answerWith(...replies: unknown[]): void {
  bank.seen.length = 0;
  bank.answer = () => replies.shift();
}

test('each tenant calls its own address with its own token', async () => {
  for (const tenant of [acme, globex]) await tenant.api.run('serviceTask');

  expect(issuer.seen.map(({ headers }) => atob(headers.authorization.slice(6)))).toEqual([
    'shared:secret-of-all',
    'globex:secret-of-globex',
  ]);
  expect(bank.seen.map(({ url, headers }) => [url, headers.authorization])).toEqual([
    ['/shared/charges', 'Bearer issued-token-1'],
    ['/globex/charges', 'Bearer issued-token-2'],
  ]);
});

test.each(['serviceTask', 'inlineTask'])(
  'a %s is retried under one key, throws its error, and waits as it is asked',
  async (kind) => {
    answerWith([503], [201, charged]);
    const { id } = await api.start(kind);
    expect((await api.completed(id)).dossier).toEqual({ receipt: 'ch_1' });
    expect(new Set(bank.seen.map(({ headers }) => headers['idempotency-key'])).size).toBe(1);

    answerWith([402]);
    expect((await api.run(kind)).tasks).toMatchObject([{ elementId: 'ring' }]);

    const asked = new Date(Date.now() + 3_600_000).toUTCString();
    answerWith([429, '', { 'retry-after': asked }]);
    const waiting = await api.start(kind);
    const { tasks } = await api.caseWhen(waiting.id, ({ tasks }) => tasks[0]?.retryAt);
    expect(Date.parse(tasks[0].retryAt)).toBeGreaterThanOrEqual(Date.parse(asked));
  },
);

test('cancelling a case ends its request', async () => {
  let closed: Promise<unknown> | undefined;
  bank.answer = (_, response) => {
    closed = once(response, 'close');
  };
  const { id } = await api.start('serviceTask');
  await until(() => !!closed);

  await api.post(`/v1/cases/${id}/cancel`);

  await closed;
  expect((await api.get(`/v1/cases/${id}`)).status).toBe('cancelled');
});

test('an incident has its own code, and no row or log line has a token or what the service said', async () => {
  answerWith([422, { said: 'the card is stolen' }]);

  const { incidents } = await api.run('serviceTask');
  log.error('Sent issued-token-1');

  expect(incidents).toMatchObject([{ code: 'SERVICE_REFUSED', fix: expect.stringContaining('"errors"') }]);
  expect(lines.at(-1)).toContain('Sent [secret]');
  expect(`${await everyRow(store.db)}${lines}`).not.toMatch(/issued-token|secret-of|stolen|4000-0002/);
});
