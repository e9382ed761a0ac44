import { devNull } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { keyringFor } from '../../cli/keyrings.js';
import { projectOf } from '../../cli/project.js';
import { readSettings, unknownSettings } from '../../cli/settings/settings.js';
import { BpmnError, PermanentFailure, withCallback } from '../../sdk/index.js';
import { Secrets } from '../../sdk/services/secrets.js';
import { testProject } from '../../sdk/testing/index.js';
import { model } from '../engine/model-builder.js';
import { runCli } from '../support/cli.js';
import { preparedDataFolder, startDev } from '../support/dev.js';
import { startTwoTenants } from '../support/embedded.js';
import { everyRow } from '../support/every-row.js';
import { temporaryFolder } from '../support/folders.js';
import { keptLog } from '../support/kept-log.js';
import { scriptedHandlers } from '../support/scripted-handlers.js';
import { until } from '../support/until.js';

const password = 'hunter two/"ü"&more+\\';
const basic = Buffer.from(`clerk:${password}`).toString('base64');
const services = { 'land-registry': { credentials: 'token' }, bank: { credentials: 'password' } };
const env = {
  CASELINE_SERVICE_LAND_REGISTRY_TOKEN: 'shared-land-token',
  CASELINE_SERVICE_LAND_REGISTRY_TOKEN_FOR_GLOBEX: 'land-token-of-globex',
  CASELINE_SERVICE_BANK_USERNAME: 'clerk',
  CASELINE_SERVICE_BANK_PASSWORD: password,
};

describe('while cases run', async () => {
  const script = scriptedHandlers({ work: {} });
  const { log, lines } = keptLog();
  const config = {
    services: { ...services, vault: { credentials: 'token', usedBy: ['beforeArchive'] } },
    tasks: script.tasks,
    async beforeArchive({ businessKey: service }, { credentials }) {
      throw new Error(`Refused: ${(await credentials(service)).authorization}`);
    },
  };
  const more = { CASELINE_SERVICE_VAULT_TOKEN: 'hunter-of-the-vault', CASELINE_TASK_ATTEMPTS: '1' };
  const { acme, globex, stop } = await startTwoTenants(config, { ...env, ...more }, log);
  afterAll(stop);
  const { api, store } = acme;
  for (const kind of ['serviceTask', 'inlineTask']) {
    await api.deploy(
      model(kind)[kind]('work').end().boundary('declined', 'work', { error: 'DECLINED' }).userTask('call'),
    );
  }
  await globex.api.deploy(model('serviceTask').serviceTask('work').end());
  // The in-process relay removes what it has delivered.
  await store.db.query('create table caseline.all_sent (like caseline.outbox)');
  await store.db.query(
    `create function caseline.keep() returns trigger language plpgsql as
     $$ begin insert into caseline.all_sent select new.*; return null; end $$`,
  );
  await store.db.query(
    'create trigger keep after insert on caseline.outbox for each row execute function caseline.keep()',
  );

  test("a handler gets its tenant's credentials", async () => {
    const seen = [];
    script.does.work = async ({ tenant, credentials }) =>
      void seen.push([tenant, await credentials('land-registry'), await credentials('bank')]);

    for (const tenant of [acme, globex]) await tenant.api.run('serviceTask');

    const bank = { authorization: `Basic ${basic}`, username: 'clerk', secret: password };
    const land = (secret: string) => ({ authorization: `Bearer ${secret}`, username: null, secret });
    expect(seen).toEqual([
      ['acme', land('shared-land-token'), bank],
      ['globex', land('land-token-of-globex'), bank],
    ]);
  });

  const fail = (error: unknown) => Promise.reject(error);
  const leaks = [
    [
      'returns them',
      (bank) => ({ request: { sent: [bank.authorization] } }),
      /^result\.request\.sent\.0 holds a service's secret/,
    ],
    ['makes one a field', (bank) => ({ [bank.secret]: true }), /^result\.\[secret\] holds/],
    [
      "puts one in an error's data",
      (bank) => fail(new BpmnError('DECLINED', 'No.', { bank })),
      /^BpmnError\.variables\.bank/,
    ],
    ["makes one an error's code", (bank) => fail(new BpmnError(bank.secret)), /^BpmnError\.code holds/],
    [
      'quotes one in a URL',
      (bank) => fail(new Error(`GET /?${new URLSearchParams({ p: bank.secret })} failed`)),
      /^GET \/\?p=\[secret\] failed$/,
    ],
    [
      'quotes one where text is cut',
      (bank) => fail(new PermanentFailure(`${'.'.repeat(1990)}${bank.secret}`)),
      /\.\[secret\]$/,
    ],
    ['throws them', (bank) => fail(bank), /Basic \[secret\].*secret: '\[secret\]'/s],
    [
      'quotes one in a callback',
      (bank) => withCallback({}, (tx) => tx.query('select $1::text::int', [bank.secret])),
      /integer: "\[secret\]"/,
    ],
  ];
  describe.each(['serviceTask', 'inlineTask'])('the handler of a %s', (kind) => {
    test.each(leaks)('that %s makes an incident without it', async (_, leak, message) => {
      script.does.work = async ({ credentials }) => leak(await credentials('bank'));

      const { incidents, dossier } = await api.run(kind);

      expect({ incidents, dossier }).toEqual({
        incidents: [expect.objectContaining({ message: expect.stringMatching(message) })],
        dossier: {},
      });
    });

    test('that quotes one in a BPMN error is still heard by the model', async () => {
      script.does.work = async ({ credentials }) =>
        fail(new BpmnError('DECLINED', `Not with ${(await credentials('bank')).secret}`));

      expect((await api.run(kind)).tasks).toMatchObject([{ elementId: 'call' }]);
    });
  });

  test('a line for the timeline is masked', async () => {
    script.does.work = async ({ credentials, log }) => log(`Sent ${(await credentials('bank')).authorization}`);

    const { id } = await api.run('serviceTask');

    expect(JSON.stringify(await api.get(`/v1/cases/${id}/timeline`))).toContain('Sent Basic [secret]');
  });

  test.each(['bnak', 'vault'])('a service that is not declared for handlers, as %s, is an incident', async (name) => {
    script.does.work = ({ credentials }) => credentials(name);

    expect((await api.run('serviceTask')).incidents[0].message).toContain(`no credentials for the service "${name}"`);
  });

  test('the archive hook gets its own alone, and its errors are masked', async () => {
    script.does.work = () => {};
    async function failureWith(businessKey: string) {
      const { id } = await api.post('/v1/cases', { type: 'serviceTask', businessKey });
      await api.completed(id);
      await api.post(`/v1/cases/${id}/archive`);
      return until(async () => (await api.get(`/v1/cases/${id}`)).incidents[0]?.message);
    }

    expect(await Promise.all(['vault', 'bank'].map(failureWith))).toEqual([
      'The case was not archived: Refused: Bearer [secret]',
      expect.stringContaining('no credentials for the service "bank"'),
    ]);
  });

  test('after all that, no table, outbox record or log line has one', async () => {
    log.error({ err: new Error(password) }, `Sent ${basic}`);
    const [{ sent }] = await store.db.query('select count(*)::int as sent from caseline.all_sent');

    for (const text of [await everyRow(store.db), lines.join('')]) {
      expect(text).toContain('[secret]');
      expect(text).not.toMatch(new RegExp(`hunter|${basic.slice(8, 20)}|land-token`));
    }
    expect(sent).toBeGreaterThan(leaks.length);
  });
});

test.each([
  encodeURIComponent(password),
  encodeURIComponent(password).toLowerCase(),
  encodeURIComponent(encodeURIComponent(password)),
  Object.assign(new URL('https://bank.example'), { password }).password,
  JSON.stringify(JSON.stringify(password)),
  JSON.stringify(password).replace('/', '\\/').replace('ü', '\\u00FC'),
  encodeURIComponent(basic),
  ...['', 'a', 'ab'].map((before) => Buffer.from(`${before}${password}!`).toString('base64')),
  Buffer.from(`{"p":${password}}`).toString('base64url'),
])('a secret is found in %s', (text) => {
  const secrets = new Secrets();
  secrets.add({ username: 'clerk', password });

  expect(secrets.mask(text).replace('[secret]', '').length).toBeLessThan(12);
  expect(secrets.areIn(`clerk ${password.slice(0, -2)}`)).toBe(false);
});

describe('at the start', () => {
  const keyringWith = (more: object, config: object = { services }, pools = ['backend']) =>
    keyringFor({ settings: readSettings({ ...env, ...more }), project: projectOf('.', 'config', config) }, pools);

  test('a secret can come from a file', async () => {
    const file = join(temporaryFolder({ token: 'from-a-file\n' }), 'token');
    const given = { CASELINE_SERVICE_LAND_REGISTRY_TOKEN: '', CASELINE_SERVICE_LAND_REGISTRY_TOKEN_FILE: file };

    expect(await keyringWith(given).credentials('land-registry')).toMatchObject({ secret: 'from-a-file' });
    expect(unknownSettings({ ...env, ...given, CASELINE_TENANTS: 'globex' })).toEqual([]);
  });

  test("a worker neither needs nor gets another pool's", async () => {
    const config = { pools: ['dmz'], services: { bank: { credentials: 'token', usedBy: ['dmz'] } } };

    await expect(keyringWith({}, config).credentials('bank')).rejects.toThrow('no credentials for the service "bank"');
    expect(() => keyringWith({}, config, ['dmz'])).toThrow('Set CASELINE_SERVICE_BANK_TOKEN or');
  });

  test("no pool can take the archive hook's name, and with it its credentials", () => {
    expect(() => keyringWith({}, { pools: ['beforeArchive'] })).toThrow("which is the archive hook's");
  });

  test('the forwarder, which runs no handler, needs none', async () => {
    const config = {
      services: { post: { credentials: 'token' } },
      outbound: { ask: { topic: 'a', value: () => ({}) } },
    };

    await expect(keyringWith({}, config, ['outbound']).credentials('post')).rejects.toThrow(
      'no credentials for the service',
    );
  });

  test.each([
    [
      { CASELINE_SERVICE_BANK_PASSWORD: 'hunter2' },
      /^CASELINE_SERVICE_BANK_PASSWORD must hold at least 8 characters[^2]*$/,
    ],
    [{ CASELINE_SERVICE_BANK_PASSWORD: 'two lines\nof text' }, /must hold one line/],
    [{ CASELINE_SERVICE_BANK_PASSWORD: '', CASELINE_SERVICE_BANK_PASSWORD_FILE: devNull }, /file that is not empty/],
    [{ CASELINE_SERVICE_LAND_REGISTRY_TOKEN: 'copied-in-part…' }, /must hold only Latin-1/],
    [{ CASELINE_SERVICE_BANK_USERNAME: 'a:b' }, /must hold no colon/],
    [{ CASELINE_SERVICE_BANK_PASSWORD_FILE: 'x' }, /_FILE must not be set along with/],
    [
      { CASELINE_SERVICE_BANK_PASSWORD: '', CASELINE_SERVICE_BANK_PASSWORD_FILE: 'nowhere' },
      /_FILE must name a readable file/,
    ],
    [
      { CASELINE_NAMESPACE: 'acme', CASELINE_SERVICE_BANK_USERNAME_FOR_ACME: 'own' },
      /^Set CASELINE_SERVICE_BANK_PASSWORD_FOR_ACME/,
    ],
  ])('%j is refused', (more, fault) => {
    expect(() => keyringWith(more)).toThrow(fault);
  });

  test.each([
    [{ Bank: { credentials: 'token' } }, /name of services\.Bank must be lowercase/],
    [{ bank: { credentials: 'kerberos' } }, /services\.bank\.credentials must be one of "token", "password"/],
    [{ bank: { credentials: 'token', usedBy: ['dmz'] } }, /is used by "dmz"/],
    [
      { bank: { credentials: 'password', standIn: { token: 'long-enough' } } },
      /"standIn" with "username" and "password"/,
    ],
  ])('the services %j are refused', (declared, fault) => {
    expect(() => keyringWith({}, { services: declared })).toThrow(fault);
  });
});

test('"serve" refuses a worker that lacks one; "dev" takes the stand-in, and masks what a handler prints', async () => {
  const project = temporaryFolder({
    'job.bpmn': model('job').serviceTask('work').end().xml(),
    'caseline.config.js': `export default {
      models: ['job.bpmn'],
      services: { bank: { credentials: 'token', standIn: { token: 'stand-in-token' } } },
      tasks: { async work({ credentials }) {
        console.log('Calling with', await credentials('bank'));
        Promise.reject(new Error('Nobody awaits ' + (await credentials('bank')).secret));
      } } }`,
  });
  const data = await preparedDataFolder();

  const refused = await runCli(['serve', '--roles', 'worker', '--project', project], {
    ...data,
    CASELINE_RELAY: 'embedded',
  });
  const dev = await startDev(project, data);
  // The process ends on the rejection, perhaps before it has answered.
  await dev.api.start('job').catch(() => {});
  const { code, output } = await dev.ended();

  expect(refused).toMatchObject({ code: 1, output: expect.stringMatching(/^Set CASELINE_SERVICE_BANK_TOKEN or/) });
  expect({ code, output }).toEqual({
    code: 1,
    output: expect.stringMatching(/Bearer \[secret\].*Nobody awaits \[secret\]/s),
  });
  expect(output).not.toContain('stand-in-token');
});

test('the test kit supplies them, and refuses a leak as a worker does', async () => {
  const project = await testProject({
    folder: temporaryFolder({ 'job.bpmn': model('job').serviceTask('work').end().xml() }),
    models: ['job.bpmn'],
    services: { bank: { credentials: 'token', standIn: { token: 'stand-in-token' } } },
    credentials: { mail: { username: 'clerk', password } },
    tenant: 'acme',
  });
  const run = (work) => project.start('job', {}, { tasks: { work } });

  const sound = await run(async ({ tenant, credentials }) => ({ tenant, user: (await credentials('mail')).username }));
  const leaking = await run(async ({ credentials }) => ({ sent: (await credentials('bank')).authorization }));

  expect(sound.dossier).toEqual({ tenant: 'acme', user: 'clerk' });
  expect(leaking.incidents).toMatchObject([
    { message: expect.stringContaining("result.sent holds a service's secret") },
  ]);
});
