import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { topologyOf } from '../../schemas/topics.js';
import { sweep } from '../../store/archiving/sweep.js';
import { sweepOutbox } from '../../store/archiving/sweep-outbox.js';
import { model } from '../engine/model-builder.js';
import { actMarked, markersFor, runMarkedCase } from '../records/marked-case.js';
import { columnsWith, untilListed, untilNowhere } from '../records/scan.js';
import { inParallel } from '../support/api.js';
import { asking, serveForTest, sharedNamespace } from '../support/on-stack.js';
import { describeOnStack } from '../support/stack.js';
import { send } from '../support/topics.js';
import { gate, until } from '../support/until.js';

const project = fileURLToPath(new URL('../support/archiving-project', import.meta.url));

describeOnStack('archiving and erasure', () => {
  const shared = sharedNamespace({}, project, 'api,worker');
  const untilSwept = (id: string) =>
    until(async () => !(await shared.api.get(`/v1/cases/${id}/retention`)).hasCopiesLeft);

  test('nothing of an erased case is left, or comes back with the commands that were on their way', async () => {
    const { ns, api, board } = shared;
    // Given a case that a worker ends while commands for it wait for a processor
    const late = markersFor('late');
    const work = gate();
    board.handler = () => work.opened;
    await api.deploy(model('overtaken').inlineTask('work', asking).end());
    const { id } = await api.start('overtaken');
    const person = await api.as(late.user, { roles: ['operator'] });
    await person.post(`/v1/cases/${id}/edit`, { dossier: { edited: late.data } });
    await person.post('/v1/messages', { caseId: id, name: late.data, payload: { sent: late.data } });
    work.open();
    await api.completed(id);

    // When it is erased before they arrive
    expect(await api.post(`/v1/cases/${id}/erase`)).toMatchObject({ hasCopiesLeft: true });
    const [store, { signal }] = [{ db: ns.db, topology: topologyOf(ns.name, []) }, new AbortController()];
    await sweep(store, signal);
    expect(await sweepOutbox(store, { cases: [id], erasedCases: [], letters: [], signals: [] }, signal)).toEqual([id]);
    expect(await ns.count(`caseline.outbox where position($1::bytea in payload) > 0`, [late.data])).toBe(2);
    await serveForTest(ns, 'processor,lists');

    // Then
    await untilSwept(id);
    expect(await columnsWith(ns.db, late.data)).toEqual([]);
    const refusals = Array(2).fill('CommandRefused automatic-user');
    expect(await api.story({ id }, /./)).toEqual(['CaseErased admin', ...refusals]);
    expect((await api.get(`/v1/cases/${id}`)).dossier).toEqual({});

    // Given a case with text everywhere, dead letters included
    const { data, record, user } = markersFor('stack');
    board.handler = actMarked;
    const found = await runMarkedCase(api, 'stack', 'ask');
    await untilListed(ns.db, record);
    await send(ns.kafka, `${ns.name}.inbound`, [
      { key: record, value: `not JSON ${data}`, headers: { note: data } },
      { value: JSON.stringify({ caseId: found.id, misspelt: data }) },
    ]);
    await until(async () => (await ns.count('caseline.dead_letters')) === 2);
    expect(await columnsWith(ns.db, data)).toEqual(
      expect.arrayContaining(['dead_letters.value', 'dead_letters.headers', 'outbox.payload']),
    );

    // When
    await api.post(`/v1/cases/${found.id}/erase`);

    // Then
    await untilSwept(found.id);
    expect(await columnsWith(ns.db, data)).toEqual([]);
    await untilNowhere(ns.db, record);
    // The audit log goes on saying who called.
    await ns.db.query('delete from caseline.outbox where topic = $1', [`${ns.name}.audit`]);
    expect(await columnsWith(ns.db, user)).toEqual(['api_keys.user']);

    // When another system writes to it afterwards
    const value = JSON.stringify({ caseId: found.id, name: 'afterwards', payload: { sent: data } });
    await send(ns.kafka, `${ns.name}.inbound`, [{ value }]);

    // Then
    await until(() =>
      ns.count(
        `caseline.messages where case_id = $1 and reason = 'CASE_NOT_ACTIVE' and name = ''
                                 and position = (select max(position) from caseline.messages)`,
        [found.id],
      ),
    );
    await untilNowhere(ns.db, data);
  });

  test('two archivers and many holds: a case is archived once, after its export, and never under a hold', async () => {
    const { ns, api, board } = shared;
    await api.deploy(model('brief', { 'camunda:historyTimeToLive': '0' }).end());
    await Promise.all([serveForTest(ns, 'processor'), serveForTest(ns, 'processor')]);
    const exportsOf = (id: string) => board.calls.filter(({ record }) => record.id === id);
    const hold = (id: string) => api.post(`/v1/cases/${id}/holds`, { reason: 'A lawsuit' });
    const untilIdle = () => until(async () => (await ns.count('caseline.archivals where try_at is not null')) === 0);
    const untilWaiting = (count: number) =>
      until(
        () => ns.count(`pg_stat_activity where wait_event_type = 'Lock' and query like $1`, [`%"${ns.name}".cases%`]),
        (waiting) => waiting >= count,
      );

    // A hold that commits while the archiver already waits for the case's row
    const exporting = gate();
    board.handler = () => exporting.opened;
    const contested = await api.start('brief', { n: 1 });
    await until(() => exportsOf(contested.id).length > 0);
    const { placing } = await ns.db.transaction(async (tx) => {
      await tx.query('select from caseline.cases where id = $1 for update', [contested.id]);
      const placing = hold(contested.id);
      await untilWaiting(1);
      exporting.open();
      await untilWaiting(2);
      return { placing };
    });
    expect((await placing).caseArchivedAt).toBeNull();
    await untilIdle();
    expect(await api.get(`/v1/cases/${contested.id}`)).toMatchObject({ archivedAt: null, dossier: { n: 1 } });

    // An archiver whose lease runs out, so that the other one exports the case too
    const both = gate();
    board.handler = () => both.opened;
    const twice = await api.start('brief', { n: 2 });
    await until(() => exportsOf(twice.id).length > 0);
    await ns.db.query('update caseline.archivals set try_at = now() where case_id = $1', [twice.id]);
    await until(() => exportsOf(twice.id).length > 1);
    both.open();
    await untilIdle();

    // Holds that set out just as the exports end
    const holds = new Map();
    board.handler = ({ record: { id, dossier } }) => {
      if (dossier.n % 2 === 0) holds.set(id, hold(id));
    };
    const many = await inParallel(150, 10, (n) => api.start('brief', { n }));
    await untilIdle();

    for (const { id } of [twice, ...many]) {
      const isHeld = (await holds.get(id))?.caseArchivedAt === null;
      expect(await api.story({ id }, /CaseArchived/)).toHaveLength(isHeld ? 0 : 1);
      expect(exportsOf(id)).not.toEqual([]);
      for (const { record } of exportsOf(id)) expect(record.trace).toMatchObject([{ after: record.dossier.n }]);
    }
    expect(holds.size).toBe(75);
  });
});
