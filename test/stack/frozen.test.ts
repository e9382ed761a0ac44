import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { pino } from 'pino';
import { test } from 'vitest';
import { DatabaseUnavailable } from '../../store/database/errors.js';
import { kafkaClient } from '../../streams/kafka/client.js';
import { withAdmin } from '../../streams/kafka/connections.js';
import { Namespace } from '../support/namespace.js';
import { testProject } from '../support/on-stack.js';
import { describeOnStack, stackSettings } from '../support/stack.js';
import { gate, until } from '../support/until.js';

describeOnStack('what is frozen holds nobody up for long', { concurrent: true }, () => {
  test('a process loses its rows, and does not get them again through its next transaction', async (context) => {
    // Given a frozen process with one transaction that holds a row, and one that waits for it
    const ns = new Namespace(stackSettings, testProject);
    const { db } = ns;
    const [locked, thaw] = [gate(), gate()];
    context.onTestFinished(() => ns.remove());
    context.onTestFinished(thaw.open);
    await db.query(
      `create schema ${ns.name} create table counter (count int); insert into caseline.counter values (0)`,
    );
    const add = (tx, amount: number) => tx.query('update caseline.counter set count = count + $1', [amount]);
    const holding = db.transaction(async (tx) => {
      await add(tx, 10);
      locked.open();
      await thaw.opened;
    });
    await locked.opened;
    let waited: unknown;
    const waiting = db.transaction(async (tx) => {
      waited = await add(tx, 100).catch((error) => error.sqlState);
      await thaw.opened;
    });
    await until(() => ns.count(`pg_stat_activity where wait_event_type = 'Lock' and query ~ $1`, [ns.name]));

    // When another process wants the row
    await db.transaction((tx) => add(tx, 1));
    thaw.open();

    // Then
    const [held] = await Promise.allSettled([holding, waiting]);
    context.expect(held).toEqual({ status: 'rejected', reason: context.expect.any(DatabaseUnavailable) });
    context.expect(waited).toBe('55P03');
    context.expect(await db.query('select count from caseline.counter')).toEqual([{ count: 1 }]);
  });

  test('a client passes over a broker that never answers, and the next client does not try it', async (context) => {
    let connections = 0;
    const silent = createServer((socket) => {
      connections++;
      socket.on('error', () => {}).resume();
    });
    await once(silent.listen(0, '127.0.0.1'), 'listening');
    context.onTestFinished(() => void silent.close());
    const brokers = [`127.0.0.1:${(silent.address() as AddressInfo).port}`, stackSettings.CASELINE_KAFKA_BROKERS];
    const kafka = kafkaClient({ brokers }, pino({ level: 'silent' }));

    for (const _client of ['first', 'next']) {
      const cluster = await withAdmin(kafka, (admin) => admin.describeCluster());
      context.expect(cluster.brokers).toHaveLength(1);
      context.expect(connections).toBe(1);
    }
  });
});
