import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { CONNECT_SETTINGS } from '../../cli/stack/servers/connect.js';
import { KAFKA_SETTINGS } from '../../cli/stack/servers/kafka.js';
import { POSTGRES_SETTINGS } from '../../cli/stack/servers/postgres.js';
import { REGISTRY_BASE_PATH } from '../../cli/stack/servers/registry.js';
import { settingsFor } from '../../cli/stack/settings.js';

interface Service {
  image?: string;
  command?: string[];
  environment: Record<string, string>;
  ports?: string[];
  healthcheck?: unknown;
  container_name?: string;
}

const ROLES = ['api', 'processor', 'worker', 'lists'] as const;
const SERVERS = ['postgres', 'kafka', 'connect', 'registry'] as const;

const source = readFileSync('docker-compose.yml', 'utf8');
const services: Record<(typeof ROLES | typeof SERVERS)[number] | 'setup', Service> = parse(source, {
  merge: true,
}).services;

describe('Compose and the launcher', () => {
  test.each([
    ['kafka', 'kafka'],
    ['connect', 'debezium'],
    ['registry', 'apicurio'],
  ] as const)('run the same version of %s', (service, product) => {
    const tag = services[service].image?.split(':')[1];
    expect(readFileSync('cli/stack/pom.xml', 'utf8')).toContain(`<${product}.version>${tag}</`);
  });

  test('give PostgreSQL the same settings', () => {
    const flags = Object.entries(POSTGRES_SETTINGS).map(([name, value]) => `--${name}=${value}`);
    expect(services.postgres.command).toEqual(['postgres', ...flags]);
  });

  test.each([
    ['kafka', KAFKA_SETTINGS],
    ['connect', CONNECT_SETTINGS],
  ] as const)('give %s the same settings', (service, settings) => {
    const inCompose = Object.entries(services[service].environment).map(
      ([variable, value]) => `${variable.toLowerCase().replace(`${service}_`, '').replaceAll('_', '.')}=${value}`,
    );
    const inLauncher = Object.entries(settings).map(([name, value]) => `${name}=${value}`);
    expect(inCompose).toEqual(expect.arrayContaining(inLauncher));
  });

  test.each(['setup', ...ROLES] as const)('tell %s of the servers in the same variables', (service) => {
    expect(services[service].environment).toMatchObject(
      settingsFor({
        postgres: expect.stringMatching(/@postgres:5432\//),
        kafka: expect.stringMatching(/^kafka:/),
        connect: 'http://connect:8083',
        registry: `http://registry:8080${REGISTRY_BASE_PATH}`,
      }),
    );
  });

  test('both leave the connector to `setup`, so that its config has one source', () => {
    expect(services.setup.command?.[0]).toBe('setup');
    const search = ['-rlI', 'io.debezium.connector', 'cli', 'connectors', 'docker-compose.yml', 'Dockerfile'];
    expect(spawnSync('grep', search, { encoding: 'utf8' }).stdout).toBe('connectors/outbox-connector.json\n');
  });
});

describe('docker-compose.yml', () => {
  test('publishes ports on loopback only', () => {
    const published = Object.values(services).flatMap(({ ports = [] }) => ports);
    expect(published.filter((port) => !port.startsWith('127.0.0.1:'))).toEqual([]);
  });

  test('checks the health of everything that keeps running', () => {
    expect([...SERVERS, ...ROLES].filter((name) => !services[name].healthcheck)).toEqual([]);
  });

  test('gives a worker nothing that a second one would clash with', () => {
    expect(services.worker.ports).toBeUndefined();
    expect(services.worker.container_name).toBeUndefined();
  });
});

const compose = [
  { command: 'docker-compose', args: [] },
  { command: 'docker', args: ['compose'] },
].find(({ command, args }) => spawnSync(command, [...args, 'version']).status === 0);

if (!compose)
  process.stderr.write('\n*** SKIPPING the validation of docker-compose.yml: Compose is not installed ***\n\n');

describe.skipIf(!compose)('Compose itself', () => {
  const secrets = { CASELINE_ADMIN_TOKEN: 'token', POSTGRES_PASSWORD: 'password' };

  function validate(variables: Record<string, string>) {
    const { command = '', args = [] } = compose ?? {};
    return spawnSync(command, [...args, 'config', '--quiet'], {
      env: { ...process.env, ...variables },
      encoding: 'utf8',
    });
  }

  test('accepts the file', () => {
    expect(validate(secrets)).toMatchObject({ status: 0, stderr: '' });
  });

  test.each(Object.keys(secrets))('refuses to run without %s', (secret) => {
    const { status, stderr } = validate({ ...secrets, [secret]: '' });
    expect(status).not.toBe(0);
    expect(stderr).toContain(secret);
  });
});
