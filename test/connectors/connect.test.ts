import { inspect } from 'node:util';
import { beforeEach, describe, expect, test } from 'vitest';
import { Connect, ConnectUnreachable } from '../../connectors/index.js';
import { FakeConnect } from './fake-connect.js';

const config = { 'slot.name': 'permits', 'database.password': 'hunter2' };
const failed = {
  state: 'FAILED',
  trace: 'ConnectException: cannot stream\n\tat io.debezium.Task.start\nCaused by: PSQLException: no such slot',
};

let server: FakeConnect;
let url: string;
let connect: Connect;

beforeEach(async () => {
  server = new FakeConnect();
  url = await server.listen();
  connect = new Connect(url);
});

describe('install', () => {
  test('writes a config only when it is new or changed', async () => {
    await connect.install('permits', config);
    await connect.install('permits', config);
    expect(server.writes).toEqual(['PUT']);

    await connect.install('permits', { ...config, 'poll.interval.ms': '20' });
    expect(server.writes).toEqual(['PUT', 'PUT']);
  });

  test('waits out a rebalance', async () => {
    server.refusals = [
      [409, { message: 'Cannot complete request momentarily due to stale configuration' }],
      [500, { message: 'Request cannot be completed because a rebalance is expected' }],
    ];
    await connect.install('permits', config);
    expect(await connect.state('permits')).toEqual({ phase: 'running' });
  });

  test('restarts a failed task', async () => {
    server.task = failed;
    await connect.install('permits', config);
    expect(await connect.state('permits')).toEqual({ phase: 'running' });
  });

  test('names the cause when the task fails again after its one restart', async () => {
    server.task = failed;
    server.taskAfterRestart = failed;
    await expect(connect.install('permits', config)).rejects.toThrow(
      'its task is FAILED\nConnectException: cannot stream\nCaused by: PSQLException: no such slot',
    );
    expect(server.writes).toEqual(['PUT', 'POST']);
  });

  test('quotes a validation message, but not the password in it', async () => {
    server.refusals = [[400, { message: 'Invalid value hunter2 for database.password' }]];
    const error = await connect.install('permits', config).catch((error: unknown) => error);
    expect(inspect(error)).toContain('Invalid value [hidden] for database.password');
    expect(inspect(error)).not.toContain('hunter2');
  });
});

test('a connector can be removed twice', async () => {
  await connect.install('permits', config);
  await connect.remove('permits');
  await connect.remove('permits');
  expect(await connect.state('permits')).toMatchObject({ phase: 'missing', reason: 'it is not installed' });
});

test('credentials in the URL become basic authentication', async () => {
  await new Connect(url.replace('//', '//ops:p%40ss@')).state('permits');
  expect(server.authorization).toBe(`Basic ${btoa('ops:p@ss')}`);
});

test('a Connect that is down is unreachable, and the error holds no credentials', async () => {
  server.close();
  const error = await new Connect(url.replace('//', '//ops:sesame@')).state('permits').catch((error: unknown) => error);
  expect(error).toBeInstanceOf(ConnectUnreachable);
  expect(inspect(error)).toContain(`${url} does not answer: connect ECONNREFUSED`);
  expect(inspect(error)).not.toContain('sesame');
});

test('an address that is no URL is refused without being repeated', () => {
  expect(() => new Connect('ops:sesame@connect')).toThrow(/^Kafka Connect's address must be a URL [^@]*$/);
});
