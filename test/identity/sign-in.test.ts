import { createHmac } from 'node:crypto';
import { decodeJwt, SignJWT } from 'jose';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { model } from '../engine/model-builder.js';
import { Api, inParallel } from '../support/api.js';
import { startTwoTenants } from '../support/embedded.js';
import { keptLog } from '../support/kept-log.js';
import { audience, newSigningKey, startProvider } from '../support/openid-provider.js';
import { until } from '../support/until.js';

const [provider, stranger] = [await startProvider(), await startProvider()];
const { log, lines } = keptLog();
const { acme, globex, stop } = await startTwoTenants(
  {},
  {
    CASELINE_OIDC_ISSUER: provider.issuer,
    CASELINE_OIDC_AUDIENCE: audience,
    CASELINE_OIDC_ROLES_CLAIMS: 'realm_access.roles',
    CASELINE_OIDC_ROLES: 'desk=case-worker, root=admin',
    CASELINE_OIDC_TENANT_CLAIM: 'org',
    CASELINE_OIDC_TENANT_FOR_GLOBEX: 'org_7',
    CASELINE_ADMIN_TOKEN_FOR_GLOBEX: '',
    CASELINE_AUDIT_STORE: 'true',
  },
  log,
);
const askedAtStart = [...provider.asked];
afterAll(async () => {
  vi.restoreAllMocks();
  await stop();
  provider.stop();
  stranger.stop();
});

const { api } = acme;
const sent: string[] = [];
const ann = { sub: 'ann', org: 'acme' };
const tokenFor = (claims = {}, resource?) => provider.issue({ ...ann, ...claims }, resource);
const withToken = (token: string) => new Api(api.url, token);
function me(token: string) {
  sent.push(token);
  return withToken(token).call('GET', '/v1/me');
}
const secondsFromNow = (seconds: number) => Math.floor(Date.now() / 1000) + seconds;
const encoded = (part: object) => Buffer.from(JSON.stringify(part)).toString('base64url');

let skippedMs = 0;
const realNow = performance.now.bind(performance);
vi.spyOn(performance, 'now').mockImplementation(() => realNow() + skippedMs);
function skip(minutes: number) {
  skippedMs += minutes * 60_000;
}

describe('an access token', () => {
  test('signs in with its user, its groups and the roles that its names grant', async () => {
    const token = await tokenFor({ groups: ['north'], realm_access: { roles: ['desk', 'admin', 'offline_access'] } });
    await api.deploy(model('claim').userTask('review', { 'camunda:candidateGroups': 'north' }).end());
    const claim = await api.run('claim');

    expect((await me(token)).body).toEqual({
      tenant: 'acme',
      user: 'ann',
      groups: ['north'],
      roles: ['case-worker'],
      rights: ['read', 'inspect', 'start', 'message', 'work', 'assign', 'edit', 'comment', 'batch'],
    });
    expect(await withToken(token).verdict('/v1/api-keys', { user: 'friend' })).toBe('403 NOT_ALLOWED');
    expect(await withToken(token).complete(claim, 'review')).toMatchObject({ status: 'completed' });
  });

  test('is taken from a clock that is a little off', async () => {
    expect((await me(await tokenFor({ nbf: secondsFromNow(20) }))).status).toBe(200);
  });

  test("that is genuine but refused is in its tenant's audit log, and a forged one is not", async () => {
    const ofGlobex = { ...ann, org: 'org_7' };
    const expired = { ...ofGlobex, exp: secondsFromNow(-60) };
    const list = (token: string) => withToken(token).call('GET', '/v1/cases');
    const refusals = () => globex.store.db.query(`select operation from caseline.audit_log where outcome = 'refused'`);

    await list(await stranger.issue({ ...expired, iss: provider.issuer }));
    await me(await tokenFor(expired));
    await me(await tokenFor(ofGlobex, 'https://other.example'));
    await me(await tokenFor({ ...ofGlobex, sub: 'admin' }));

    expect(await until(refusals, ({ length }) => length >= 3)).toEqual(Array(3).fill({ operation: 'getMe' }));
  });

  const signedBy = async ({ privateKey }, kid: string, claims = {}) =>
    new SignJWT({ ...decodeJwt(await tokenFor()), ...claims })
      .setProtectedHeader({ alg: 'RS256', kid })
      .sign(privateKey);

  async function withPublicKeyAsSecret() {
    const [{ kid, publicKey }] = provider.keys;
    const signed = `${encoded({ alg: 'HS256', kid })}.${(await tokenFor()).split('.')[1]}`;
    const secret = publicKey.export({ type: 'spki', format: 'pem' });
    return `${signed}.${createHmac('sha256', secret).update(signed).digest('base64url')}`;
  }

  async function altered(claims: object) {
    const token = await tokenFor();
    return token.replace(/\..*\./, `.${encoded({ ...decodeJwt(token), ...claims })}.`);
  }

  test.each([
    ['has expired', () => tokenFor({ exp: secondsFromNow(-60) }), /has expired/],
    ['never expires', () => tokenFor({ exp: null }), /"exp" is missing/],
    ['is for later', () => tokenFor({ nbf: secondsFromNow(600) }), /not valid yet/],
    ['is for another audience', () => tokenFor({}, 'https://other.example'), /another audience/],
    ['has no audience', () => signedBy(provider.keys[0], provider.keys[0].kid, { aud: undefined }), /another audience/],
    ['is from another issuer', () => stranger.issue(ann), /issuer is not trusted/],
    ["claims the issuer's name", () => stranger.issue({ ...ann, iss: provider.issuer }), /no key that its provider/],
    ["claims the issuer's key", () => signedBy(stranger.keys[0], provider.keys[0].kid), /signature does not match/],
    ['is unsigned', async () => `${encoded({ alg: 'none' })}.${(await tokenFor()).split('.')[1]}.`, /is unsigned/],
    ['is signed with the public key as a secret', withPublicKeyAsSecret, /algorithm that is not allowed/],
    ['was given a role afterwards', () => altered({ realm_access: { roles: ['root'] } }), /signature does not match/],
    ['was given another tenant afterwards', () => altered({ org: 'org_7' }), /signature does not match/],
    ['was given an unknown tenant afterwards', () => altered({ org: 'initech' }), /signature does not match/],
    ['only looks like one', () => 'looks.like.one', /malformed/],
    ['names no user', () => tokenFor({ sub: null }), /names no user/],
    ['names a user that cannot be stored', () => tokenFor({ sub: 'a\0b' }), /names no user/],
    ['names the admin', () => tokenFor({ sub: 'admin' }), /reserves/],
    ['names the automatic user', () => tokenFor({ sub: 'automatic-user' }), /reserves/],
  ])('that %s is refused, with the cause', async (_, make, cause) => {
    const { status, body, headers } = await me(await make());

    expect({ status, ...body }).toMatchObject({
      status: 401,
      code: 'NOT_SIGNED_IN',
      detail: expect.stringMatching(cause),
    });
    expect(headers['www-authenticate']).toBe(
      `Bearer error="invalid_token", error_description="${body.detail.replaceAll('"', '')}"`,
    );
    expect(stranger.asked).toEqual([]);
  });

  test('leads to the tenant in its claim, which needs no admin token for its first key', async () => {
    const root = withToken(await tokenFor({ org: ['org_7'], realm_access: { roles: ['root'] } }));

    expect(await (await root.as('billing')).get('/v1/me')).toMatchObject({ tenant: 'globex', user: 'billing' });
    expect(await globex.store.db.query('select created_by from caseline.api_keys')).toEqual([{ created_by: 'ann' }]);
  });

  test.each([['initech'], ['globex'], [null], [['acme', 'org_7']]])(
    'for the tenant %j is an unknown token',
    async (org) => {
      const [refused, unknown] = [await me(await tokenFor({ org })), await me('nothing-at-all')];

      expect(refused.body).toEqual({ ...unknown.body, status: 401 });
      expect(refused.body.fix).toContain('CASELINE_OIDC_TENANT_CLAIM');
    },
  );
});

test('a request with no token is told how to sign in', async () => {
  const response = await fetch(`${api.url}/v1/me?access_token=${api.token}`);

  expect([response.status, response.headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
});

describe('the provider', () => {
  const fetches = () => provider.asked.filter((path) => path === '/jwks').length;
  const down = (_, response) => response.writeHead(502).end();
  afterEach(() => {
    provider.answerInstead = undefined;
    skip(61);
  });

  test('is not asked at the start', () => {
    expect(askedAtStart).toEqual([]);
  });

  test('can bring in a key and withdraw another, without a restart', async () => {
    const [oldKey, newKey, oldToken] = [provider.keys[0], newSigningKey(), await tokenFor()];
    expect((await me(oldToken)).status).toBe(200);

    provider.publish(newKey, oldKey);
    skip(0.1);
    expect([(await me(await tokenFor())).status, (await me(oldToken)).status]).toEqual([200, 200]);

    provider.publish(newKey);
    skip(6);
    const refused = await until(
      () => me(oldToken),
      ({ status }) => status === 401,
    );
    expect(refused.body.detail).toMatch(/no key that its provider publishes/);
  });

  test.each([
    ['up', undefined, 401],
    ['down', down, 503],
  ])('is asked once for a flood of unknown keys while it is %s', async (_, answer, status) => {
    const token = await stranger.issue({ ...ann, iss: provider.issuer });
    Object.assign(provider, { answerInstead: answer, asked: [] });
    const stopped = performance.now();
    performance.now.mockImplementation(() => stopped);

    const statuses = await inParallel(20, 4, async () => (await me(token)).status);

    performance.now.mockImplementation(() => realNow() + skippedMs);
    expect(new Set(statuses)).toEqual(new Set([status]));
    expect([provider.asked.length, fetches()]).toEqual(answer ? [1, 0] : [2, 1]);
  });

  test('may be down: known keys serve for an hour, then tokens get 503, and API keys work throughout', async () => {
    const [token, key] = [await tokenFor(), (await api.as('billing')).token];
    await me(token);
    provider.answerInstead = down;

    skip(30);
    expect((await me(token)).status).toBe(200);
    skip(31);
    expect(await me(token)).toMatchObject({ status: 503, body: { code: 'PROVIDER_UNAVAILABLE' } });
    expect([(await me(key)).status, (await fetch(`${api.url}/readyz`)).status]).toEqual([200, 200]);

    provider.answerInstead = undefined;
    skip(0.1);
    expect((await me(token)).status).toBe(200);
  });

  const describing = (document: object) => (_, response) => response.end(JSON.stringify(document));
  test.each([
    ['has another name', describing({ issuer: `${provider.issuer}/` }), /Set CASELINE_OIDC_ISSUER to exactly that/],
    [
      'has its keys at no https address',
      describing({ issuer: provider.issuer, jwks_uri: 'data:,{}' }),
      /no https address/,
    ],
    ['redirects', (_, response) => response.writeHead(302, { location: stranger.issuer }).end(), /answers 302/],
  ])('that %s is not believed, and the log says why', async (_, answer, cause) => {
    provider.answerInstead = answer;

    expect((await me(await tokenFor())).status).toBe(503);
    expect(lines.join('')).toMatch(cause);
    expect(stranger.asked).toEqual([]);
  });
});

describe('an API key', () => {
  const expire = (id: string) =>
    acme.store.db.query('update caseline.api_keys set expires_at = now() where id = $1', [id]);

  test('works until it expires', async () => {
    const key = await api.post('/v1/api-keys', { user: 'temp', expiresAt: '2099-01-01T01:00:00+01:00' });

    expect(key.expiresAt).toBe('2099-01-01T00:00:00.000Z');
    expect((await me(key.token)).body).toMatchObject({ user: 'temp', keyId: key.id });
    await expire(key.id);
    expect((await me(key.token)).body).toMatchObject({ status: 401, detail: 'The API key is expired.' });
  });

  test.each(['2020-01-01T00:00:00Z', '2098-12-31T23:59:60Z', 'tomorrow'])('cannot expire at %s', async (expiresAt) => {
    expect(await api.verdict('/v1/api-keys', { user: 'temp', expiresAt })).toBe('400 REQUEST_INVALID');
  });

  test('is not shown wrongly to a repeat that comes with a renewed token', async () => {
    const make = async () =>
      withToken(await tokenFor({ realm_access: { roles: ['root'] } })).call(
        'POST',
        '/v1/api-keys',
        { user: 'temp' },
        { 'idempotency-key': 'k' },
      );
    const { id } = (await make()).body;

    expect((await make()).body).toMatchObject({ code: 'IDEMPOTENCY_KEY_REUSED', detail: expect.stringContaining(id) });
  });
});

test('no token has reached the log', () => {
  const written = lines.join('');

  expect(written).toContain('/v1/me');
  expect([...sent, api.token].filter((token) => written.includes(token.slice(-20)))).toEqual([]);
});
