import { afterAll, describe, expect, test } from 'vitest';
import { projectOf } from '../../cli/project.js';
import { readSettings, unknownSettings } from '../../cli/settings/settings.js';
import { readTenants } from '../../cli/settings/tenants.js';
import { projectFor } from '../../cli/tenant-project.js';
import { model } from '../engine/model-builder.js';
import { Api } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { preparedDataFolder, startDev } from '../support/dev.js';
import { startTwoTenants, twoTenants } from '../support/embedded.js';
import { untilListsEqualCases } from '../support/lists.js';

describe('behind one port', async () => {
  const { acme, globex, stop } = await startTwoTenants({}, { CASELINE_MAX_DOSSIER_BYTES_FOR_GLOBEX: '1024' });
  afterAll(stop);
  await acme.api.deploy(model('claim').userTask('review').end());
  await globex.api.deploy(model('claim').userTask('inspect').end());

  test('each tenant has its own models and limits under the same names', async () => {
    const large = { type: 'claim', dossier: { text: 'x'.repeat(2000) } };

    expect((await acme.api.run('claim')).tasks).toMatchObject([{ elementId: 'review' }]);
    expect((await globex.api.run('claim')).tasks).toMatchObject([{ elementId: 'inspect' }]);
    expect(await acme.api.verdict('/v1/cases', large)).toBe('201');
    expect(await globex.api.verdict('/v1/cases', large)).toBe('413 DATA_TOO_LARGE');
  });

  test('nothing but the token chooses, not even the request before it on the connection', async () => {
    const { id } = await acme.api.start('claim');
    const asGlobex = {
      authorization: `Bearer ${globex.api.token}`,
      'x-tenant': 'acme',
      'x-namespace': 'acme',
      host: 'acme',
    };

    expect((await acme.api.call('GET', `/v1/cases/${id}?tenant=acme`, undefined, asGlobex)).body.code).toBe(
      'CASE_NOT_FOUND',
    );
    expect((await acme.api.get(`/v1/cases/${id}`)).id).toBe(id);
  });

  test('each has lists of its own in the one database', async () => {
    const tenants = [acme, globex];
    const cases = await Promise.all(tenants.map(({ api }) => api.run('claim', {}, { businessKey: 'same' })));

    for (const [index, { api, store }] of tenants.entries()) {
      await untilListsEqualCases(store);
      expect((await api.get('/v1/lists/tasks?businessKey=same')).items).toMatchObject([{ caseId: cases[index].id }]);
    }
  });

  test('a key that is relabelled for another tenant, or for none, is an unknown token', async () => {
    const { token } = await acme.api.as('ann');
    const me = async (each: string) => (await new Api(acme.api.url, each).call('GET', '/v1/me')).body;
    const unknown = await me('nothing-at-all');

    expect(await me(token)).toMatchObject({ tenant: 'acme' });
    expect(unknown.status).toBe(401);
    for (const name of ['globex', 'initech']) expect(await me(token.replace('acme', name))).toEqual(unknown);
  });
});

describe('the settings', () => {
  const issuer = { CASELINE_OIDC_ISSUER: 'https://id.example', CASELINE_OIDC_AUDIENCE: 'caseline' };

  test.each([
    [
      { CASELINE_TENANTS: 'a,b', CASELINE_ADMIN_TOKEN: 'one' },
      /a and b have the same admin token.*CASELINE_ADMIN_TOKEN_FOR_B/,
    ],
    [{ ...twoTenants, ...issuer }, /same issuer.*CASELINE_OIDC_TENANT_CLAIM/],
    [{ ...twoTenants, ...issuer, CASELINE_NAMESPACE: 'acme' }, /same issuer/],
    [
      { ...twoTenants, ...issuer, CASELINE_OIDC_TENANT_CLAIM: 'org', CASELINE_OIDC_TENANT_FOR_GLOBEX: 'acme' },
      /same value/,
    ],
    [{ ...issuer, CASELINE_OIDC_TENANT: 'org_7' }, /^CASELINE_OIDC_TENANT is set, but .* CASELINE_OIDC_TENANT_CLAIM/],
    [
      {
        ...twoTenants,
        CASELINE_CONNECT_DATABASE_URL: 'postgres://debezium@shared/cases',
        CASELINE_DATABASE_URL_FOR_ACME: 'postgres://caseline@own/cases',
      },
      /^Set CASELINE_CONNECT_DATABASE_URL_FOR_ACME along with CASELINE_DATABASE_URL_FOR_ACME/,
    ],
    [{ ...twoTenants, CASELINE_NAMESPACE: 'initech' }, /NAMESPACE must be one of CASELINE_TENANTS/],
    [{ ...twoTenants, CASELINE_PARTITIONS_FOR_GLOBEX: 'few' }, /^CASELINE_PARTITIONS_FOR_GLOBEX must/],
    [{ CASELINE_TENANTS: 'acme,Globex' }, /TENANTS must be up to 63 lowercase/],
  ])('%j are refused', (env, fault) => {
    expect(() => readTenants(env)).toThrow(fault);
  });

  test('give each tenant an issuer of its own, with a shared audience', () => {
    const realms = {
      CASELINE_OIDC_ISSUER_FOR_ACME: 'https://id.example/a',
      CASELINE_OIDC_ISSUER_FOR_GLOBEX: 'https://id.example/g',
    };

    expect(readTenants({ ...twoTenants, ...realms, CASELINE_OIDC_AUDIENCE: 'caseline' })).toMatchObject([
      { NAMESPACE: 'acme', OIDC_ISSUER: 'https://id.example/a' },
      { NAMESPACE: 'globex', OIDC_ISSUER: 'https://id.example/g' },
    ]);
  });

  test('can be narrowed to one tenant, and must be for a command that works on one', () => {
    const narrowed = { ...twoTenants, CASELINE_NAMESPACE: 'globex' };

    expect(readTenants(narrowed)).toEqual([readSettings(narrowed)]);
    expect(readSettings(narrowed).ADMIN_TOKEN).toBe('token-of-globex');
    expect(() => readSettings(twoTenants)).toThrow('Set CASELINE_NAMESPACE to one of acme, globex');
  });

  test("leave a command that calls the API to ask which tenant's admin token it is to use", async () => {
    const { output } = await runCli(['key', 'create', 'billing'], twoTenants);

    expect(output).toMatch(/or CASELINE_NAMESPACE .* one of acme, globex/);
  });

  test('for a tenant that is not listed, or that belong to the process, get a warning', () => {
    const stray = { CASELINE_ADMIN_TOKEN_FOR_ACNE: 'x', CASELINE_PORT_FOR_ACME: '1' };

    expect(unknownSettings({ ...twoTenants, ...stray })).toEqual(Object.keys(stray));
  });
});

describe("bindings' topics", () => {
  const forGlobex = (config: object) => projectFor(readTenants(twoTenants)[1], projectOf('.', 'config', config));
  const value = () => ({});

  test("have the tenant's name filled in", () => {
    const { config, outbound } = forGlobex({
      inbound: { paid: { topic: 'bank.{tenant}', name: 'paid' } },
      outbound: {
        ask: { topic: 'asked', value, encoding: 'avro', subject: '{tenant}-ask', reply: { topic: '{tenant}.told' } },
      },
    });

    expect(config.inbound.paid.topic).toBe('bank.globex');
    expect(outbound.get('ask')).toMatchObject({
      topic: 'asked',
      subject: 'globex-ask',
      reply: { topic: 'globex.told' },
    });
  });

  test.each([
    [
      { inbound: { paid: { topic: 'bank', name: 'paid' } } },
      /inbound\.paid\.topic names bank, whose records every tenant/,
    ],
    [
      { outbound: { ask: { topic: 'asked', value, reply: { topic: 'told' } } } },
      /reply\.topic names told, whose records/,
    ],
    [{ outbound: { ask: { topic: 'acme.inbound', value } } }, /acme\.inbound, which is one tenant's own topic/],
  ])('that would let records cross are refused', (config, fault) => {
    expect(() => forGlobex(config)).toThrow(fault);
  });

  const paid = { topic: 'bank.{tenant}', name: 'paid' };
  test.each([
    [{ inbound: { paid, abroad: { topic: 'bank.{tenant}_eu', name: 'paid' } } }],
    [{ inbound: { paid }, outbound: { pay: { topic: 'bank.acme_eu', value } } }],
    [{ inbound: { paid }, outbound: { pay: { topic: 'asked', value, reply: { topic: 'bank.{tenant}_eu' } } } }],
  ])("that come to be another tenant's once filled in are refused", (config) => {
    const [acme] = readTenants({ CASELINE_TENANTS: 'acme,acme_eu' });

    expect(() => projectFor(acme, projectOf('.', 'config', config))).toThrow(
      "bank.acme_eu, which is one tenant's own topic",
    );
  });
});

test('"caseline dev" deploys to each tenant, and prints a token for each', async () => {
  const dev = await startDev('examples/permit', { ...(await preparedDataFolder()), CASELINE_TENANTS: 'acme,globex' });
  const globex = new Api(dev.api.url, await dev.printed(/Token: (\S+) \(globex\)/));

  const { id } = await globex.start('permit', { address: '3 Mill Lane', floorArea: 120 });

  expect((await globex.get('/v1/cases')).items).toMatchObject([{ id }]);
  expect((await dev.api.get('/v1/case-types')).items).toMatchObject([{ type: 'permit' }]);
  expect((await dev.api.get('/v1/cases')).items).toEqual([]);
  expect((await dev.stop()).code).toBe(0);
});
