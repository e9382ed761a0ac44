import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Secrets } from '../../sdk/services/secrets.js';
import { until } from '../support/until.js';
import { charge, charged, listen, projectCalling, startServer } from './support.js';

const client = { clientId: 'case line', clientSecret: 'a+secret/of:the client' };

/** A token server that counts its tokens, and a bank that takes any. */
async function setUp(oauth = {}) {
  const issuer = await startServer(() => [
    200,
    { access_token: `token-number-${issuer.seen.length}`, expires_in: 600 },
  ]);
  const bank = await startServer(() => [201, charged]);
  const project = await projectCalling(
    bank.url,
    { ...charge, reply: ({ id }, { attempt }) => ({ receipt: id, attempt }) },
    { credentials: 'oauth', oauth },
    { ...client, tokenUrl: issuer.url },
  );
  const tokensUsed = () => bank.seen.map(({ headers }) => Number(headers.authorization.split('-').at(-1)));
  return { issuer, bank, project, tokensUsed };
}

/** Its result lets time pass, and then runs a case. */
function clockFor(project) {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  return (seconds: number) => {
    vi.setSystemTime(Date.now() + 1000 * seconds);
    return project.start('job');
  };
}

test.each([
  ['header', 'client_secret_basic'],
  ['body', 'client_secret_post'],
])('a real provider gives a token for a secret in the %s', async (secretIn, method) => {
  const server = createServer();
  const issuer = await listen(server);
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: client.clientId,
        client_secret: client.clientSecret,
        token_endpoint_auth_method: method,
        grant_types: ['client_credentials'],
        redirect_uris: [],
        response_types: [],
      },
    ],
    scopes: ['charges'],
    ttl: { ClientCredentials: 600 },
    features: { clientCredentials: { enabled: true }, devInteractions: { enabled: false } },
  });
  server.on('request', provider.callback());
  const bank = await startServer(async ({ headers }) => {
    const token = await provider.ClientCredentials.find(headers.authorization.replace('Bearer ', ''));
    return token?.scope === 'charges' ? [201, charged] : [403];
  });
  const service = { credentials: 'oauth', oauth: { secretIn, parameters: { scope: 'charges' } } };
  const run = async (more: object) =>
    (await projectCalling(bank.url, charge, service, { ...client, tokenUrl: `${issuer}/token`, ...more })).start('job');

  (await run({})).expect({ status: 'completed' });
  expect((await run({ clientSecret: 'another-secret' })).incidents).toMatchObject([
    {
      code: 'SERVICE_SIGN_IN_FAILED',
      message: 'The token server of the service "bank" answered 401 (invalid_client).',
    },
  ]);
});

test('concurrent calls share one token, and one renewal when it is refused', async () => {
  const { issuer, bank, project } = await setUp();
  const runMany = () => Promise.all(Array.from({ length: 10 }, async () => (await project.start('job')).status));

  await runMany();
  expect(issuer.seen.length).toBe(1);

  bank.answer = ({ headers }) => (headers.authorization.endsWith('-1') ? [401] : [201, charged]);
  expect([new Set(await runMany()), issuer.seen.length]).toEqual([new Set(['completed']), 2]);
});

test('a new token that is refused too is an incident', async () => {
  const { bank, project, tokensUsed } = await setUp();
  bank.answer = () => [401];

  const { incidents } = await project.start('job');

  expect([incidents, tokensUsed()]).toMatchObject([[{ code: 'SERVICE_REFUSED' }], [1, 2]]);
});

test('a token is renewed before it expires, and serves to its end while the token server is down', async () => {
  const { issuer, project, tokensUsed } = await setUp();
  const runAfter = clockFor(project);

  for (const seconds of [0, 539, 2]) await runAfter(seconds);
  await until(() => issuer.seen.length === 2);
  issuer.answer = () => [503];
  await runAfter(599);
  const { incidents } = await runAfter(2);

  expect(tokensUsed()).toEqual([1, 1, 1, 2]);
  expect(incidents).toMatchObject([
    { code: 'SERVICE_SIGN_IN_FAILED', fix: expect.stringContaining('when it is back') },
  ]);
});

test('a token server that hangs holds up no call while the old token has time left', async () => {
  const { issuer, project, tokensUsed } = await setUp();
  const runAfter = clockFor(project);
  await runAfter(0);
  issuer.answer = () => undefined;

  const { dossier } = await runAfter(541);

  expect([dossier, tokensUsed()]).toEqual([{ receipt: 'ch_1', attempt: 1 }, [1, 1]]);
});

test("the token server's redirect is not followed with the client's secret", async () => {
  const { issuer, bank, project } = await setUp({ secretIn: 'body' });
  issuer.answer = () => [307, '', { location: bank.url }];

  const { incidents } = await project.start('job');

  expect([incidents, bank.seen]).toMatchObject([[{ code: 'SERVICE_SIGN_IN_FAILED' }], []]);
});

test('a handler gets the same token, which no result or error can carry away', async () => {
  const { issuer, bank, project } = await setUp();
  bank.answer = ({ headers }) => [201, { ...charged, id: headers.authorization }];
  async function call({ credentials }) {
    throw new Error(`Sent ${(await credentials('bank')).authorization}`);
  }

  const [echoed, thrown] = [await project.start('job'), await project.start('job', {}, { tasks: { call } })];

  expect(echoed.incidents).toMatchObject([
    { message: expect.stringContaining("result.receipt holds a service's secret") },
  ]);
  expect([thrown.incidents, issuer.seen.length]).toMatchObject([[{ message: 'Sent Bearer [secret]' }], 1]);
});

test("the longest token is masked, and only a client's latest ones are kept", () => {
  const secrets = new Secrets();
  const tokens = ['first', 'b', 'c', 'd', 'e'].map((start) => start.padEnd(16_384, 'a.+-'));

  for (const token of tokens) secrets.addToken(client, token);

  expect(tokens.map((token) => secrets.mask(token) === '[secret]')).toEqual([false, true, true, true, true]);
});
