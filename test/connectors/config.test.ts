import { expect, test } from 'vitest';
import { connectorConfig, heartbeatTopic } from '../../connectors/index.js';

const database = { host: 'db', port: 5432, user: 'relay', name: 'cases' };

test('the namespace names everything, and is quoted in SQL because it may be a keyword', () => {
  expect(connectorConfig({ namespace: 'order', database, pollIntervalMs: 5 })).toMatchObject({
    'topic.prefix': 'order',
    'slot.name': 'order',
    'publication.name': 'order',
    'table.include.list': 'order\\.outbox',
    'heartbeat.action.query': expect.stringMatching(/^delete from "order".heartbeat .*; insert into "order".heartbeat/),
  });
  expect(heartbeatTopic('order')).toBe('__debezium-heartbeat.order');
});

test('a password and TLS are set only when given', () => {
  const plain = connectorConfig({ namespace: 'permits', database, pollIntervalMs: 5 });
  const secured = connectorConfig({
    namespace: 'permits',
    database: { ...database, password: 'secret', sslMode: 'verify-full', sslRootCert: '/certs/ca.pem' },
    pollIntervalMs: 5,
  });

  expect(Object.keys(plain).filter((key) => /password|ssl/.test(key))).toEqual([]);
  expect(secured).toEqual({
    ...plain,
    'database.password': 'secret',
    'database.sslmode': 'verify-full',
    'database.sslrootcert': '/certs/ca.pem',
  });
});
