import { expect, test } from 'vitest';
import { partsOf, variablesOf } from '../../cli/settings/services.js';
import { readSettings, unknownSettings } from '../../cli/settings/settings.js';
import { runCli } from '../support/cli.js';

test('all faults are reported at once, by name, and never with their values', () => {
  const reading = () =>
    readSettings({
      CASELINE_PORT: 'eighty',
      CASELINE_NAMESPACE: 'My-Team',
      CASELINE_DATABASE_URL: 'mysql://user:hunter2@db/cases',
      CASELINE_KAFKA_USERNAME: 'app',
    });

  expect(reading).toThrow(/_NAMESPACE must.*_PORT must.*_DATABASE_URL must.*_KAFKA_PASSWORD must be set along/s);
  expect(reading).not.toThrow(/hunter2/);
});

test('stray spaces and empty variables do no harm', () => {
  const settings = readSettings({ CASELINE_KAFKA_BROKERS: ' a:1, b:2\r', CASELINE_PARTITIONS: '' });

  expect(settings).toMatchObject({ KAFKA_BROKERS: ['a:1', 'b:2'], PARTITIONS: 8 });
});

test.each(Object.keys(partsOf))('no variable of a service with %s credentials is called unknown', (credentials) => {
  const names = variablesOf(['land-registry', { contract: 'land.wsdl', credentials }]).flatMap((name) =>
    ['', '_FILE', '_FOR_ACME', '_FILE_FOR_ACME'].map((suffix) => name + suffix),
  );
  const environment = Object.fromEntries([...names, 'CASELINE_SERVICE_BANK_ULR'].map((name) => [name, 'x']));

  expect(unknownSettings({ ...environment, CASELINE_TENANTS: 'acme' })).toEqual(['CASELINE_SERVICE_BANK_ULR']);
});

test.each([
  [['serve'], {}, /^Set CASELINE_ADMIN_TOKEN/],
  [
    ['serve', '--roles', 'worker'],
    {},
    /^Set CASELINE_DATABASE_URL, CASELINE_KAFKA_BROKERS, CASELINE_SCHEMA_REGISTRY_URL/,
  ],
  [['serve', '--roles', 'api,wroker'], {}, /--roles has no "wroker"/],
  [['serve', '--roles', 'api', 'wroker', '--roles', 'lists'], {}, /--roles has no "wroker"/],
  [['serve', '--roles', ''], {}, /--roles .* It names nothing/],
  [['serve', '--pools', 'dmz'], {}, /--pools has no "dmz". Choose from backend, interactive/],
  [['setup'], { CASELINE_DATABSE_URL: 'x' }, /CASELINE_DATABSE_URL is no setting/],
])('caseline %s says what it lacks', async (args, env, message) => {
  expect(await runCli(args, env)).toMatchObject({ code: 1, output: expect.stringMatching(message) });
});

test('setup --print needs no server, and shows no password', async () => {
  const { code, output } = await runCli(['setup', '--print'], {
    CASELINE_DATABASE_URL: 'postgres://app:hunter2@db/cases',
  });

  expect(code).toBe(0);
  expect(output).toMatch(/--topic caseline\.case-events.*kafka-acls.*create publication.*PostgresConnector/s);
  expect(output).not.toContain('hunter2');
});
