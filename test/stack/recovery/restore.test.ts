import { expect, onTestFinished, test } from 'vitest';
import { currentEpoch } from '../../../store/events/epoch.js';
import { noteRead, noteRelayed, readBookmarks } from '../../../store/recovery/bookmarks.js';
import { model } from '../../engine/model-builder.js';
import { taskPath } from '../../support/api.js';
import { asking, counting, freshNamespace } from '../../support/on-stack.js';
import { describeOnStack } from '../../support/stack.js';
import { lagOf, send } from '../../support/topics.js';
import { gate, until } from '../../support/until.js';
import { expectNothingAmiss, recover, takeDump } from './disasters.js';
import { ownPostgres } from './own-postgres.js';

const models = [
  model('form').userTask('fill').serviceTask('file', counting).end(),
  model('slow').serviceTask('work', asking).end(),
  model('mail').receiveTask('wait', 'paid').end(),
];

const pay = ({ kafka, name }, { id }) =>
  send(kafka, `${name}.inbound`, [{ value: JSON.stringify({ name: 'paid', caseId: id }) }]);

describeOnStack('recovery after a restore', () => {
  test('from a dump, under Debezium: what was pending is done, and the lost future is forgotten', async () => {
    // Given a backup with a command that waits, a task that is claimed, and two cases at rest
    const ns = await freshNamespace({ CASELINE_RELAY: 'debezium' });
    const [front, processor] = await Promise.all([ns.serve('api,worker,lists'), ns.serve('processor')]);
    const { api } = front;
    for (const each of models) await api.deploy(each);
    const [handedIn, resting, mailed] = await Promise.all([api.run('form'), api.run('form'), api.run('mail')]);
    const held = gate();
    ns.board.handler = () => held.opened;
    const claimed = await api.start('slow');
    await until(() => ns.board.calls.length);
    await processor.stop();
    await api.post(taskPath(handedIn, 'fill', 'complete'));
    const [restore, epoch] = [await takeDump(ns), await currentEpoch(ns.db)];

    // and a future in which they move on, a case is started, and a cancellation is left unread
    const later = await ns.serve('processor');
    held.open();
    await pay(ns, mailed);
    for (const { id } of [handedIn, claimed, mailed]) await api.completed(id);
    const unborn = await api.run('form');
    const listed = async () => (await api.get('/v1/lists/cases')).items.map(({ id }) => id);
    await until(listed, (ids) => ids.includes(unborn.id));
    await later.stop();
    await api.post(`/v1/cases/${resting.id}/cancel`);
    await until(() => lagOf(ns.kafka, `${ns.name}.processor`, `${ns.name}.commands`));

    // When
    restore();
    const bookmarks = await readBookmarks(ns.db);
    await noteRelayed(ns.db, '1000000');
    await noteRead(ns.db, { [`${ns.name}.inbound`]: [{ topic: `${ns.name}.inbound`, partition: 0, offset: 99 }] });
    expect(await readBookmarks(ns.db), 'the lost future is not noted as done').toEqual(bookmarks);
    await front.printed(/is halted/);
    expect((await front.api.call('GET', '/v1/status')).body).toMatchObject({ status: 503, findings: ['HALTED'] });
    expect(await ns.cli(['serve'])).toMatchObject({ code: 1, output: expect.stringContaining('caseline recover') });
    expect(await recover(ns)).toMatchObject({ outcome: 'recovered', kinds: ['restore', 'slot'] });
    await ns.serve('processor');

    // Then
    await until(async () => (await ns.completedCases()) === 3);
    await expectNothingAmiss(ns);
    expect(await api.get(`/v1/cases/${resting.id}`)).toMatchObject({ status: 'active' });
    expect(await listed()).not.toContain(unborn.id);
    expect(ns.board.calls).toHaveLength(2);
    expect(await currentEpoch(ns.db)).toBeGreaterThan(epoch);
    expect(await recover(ns)).toMatchObject({ outcome: 'healthy' });
  });

  test('from a base backup, under the poller: only Kafka gives it away, and the running process halts', async () => {
    const postgres = await ownPostgres();
    onTestFinished(postgres.remove);
    const ns = await freshNamespace({ CASELINE_RELAY: 'poller', CASELINE_DATABASE_URL: postgres.url });
    const caseline = await ns.serve();
    const { api } = caseline;
    for (const each of models) await api.deploy(each);
    const mailed = await api.run('mail');
    const restore = await postgres.takeBaseBackup();
    await pay(ns, mailed);
    await until(async () => (await api.get('/v1/lists/cases?status=completed')).items.length);

    await restore();

    await caseline.printed(/is halted. The database has gone back/);
    expect(await ns.completedCases()).toBe(0);
    expect(await recover(ns)).toMatchObject({ outcome: 'recovered', kinds: ['restore'] });
    await until(() => ns.completedCases());
    await expectNothingAmiss(ns);
  });
});
