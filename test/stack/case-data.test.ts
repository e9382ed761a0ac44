import { expect, test } from 'vitest';
import { deriving, label, patch, readDossier } from '../case-data/models.js';
import { model, rules } from '../engine/model-builder.js';
import { inParallel, taskPath } from '../support/api.js';
import { counting, serveForTest, sharedNamespace } from '../support/on-stack.js';
import { describeOnStack } from '../support/stack.js';

describeOnStack('changes to a dossier that race', () => {
  const shared = sharedNamespace({}, undefined, 'api,processor,worker');

  test('patches through two processes lose no update, and never get in behind a hand-in', async () => {
    const { api, ns } = shared;
    const apis = [api, (await serveForTest(ns, 'api')).api];
    await api.deploy(deriving('tally', {}, label('count', '=count')).userTask('review').end());
    // Large enough for each process to keep its own copy.
    const tally = await api.run('tally', { count: 0, padding: 'x'.repeat(20_000) });

    // Of those with one tag, one wins
    const { etag } = (await readDossier(api, tally)).headers;
    const replies = await inParallel(10, 10, (index) => patch(apis[index % 2], tally, { winner: index }, etag));
    const statuses = replies.map(({ status }) => status);
    expect(statuses.toSorted()).toEqual([200, ...Array(9).fill(412)]);
    expect((await readDossier(api, tally)).body.winner).toBe(statuses.indexOf(200));

    // Those who read again all count
    await inParallel(30, 6, async (index) => {
      for (let status = 412; status === 412; ) {
        const { body, headers } = await readDossier(apis[index % 2], tally);
        ({ status } = await patch(apis[index % 2], tally, { count: body.count + 1 }, headers.etag));
      }
    });
    expect(await api.get(`/v1/cases/${tally.id}`)).toMatchObject({
      dossier: { count: 30 },
      metadata: { labels: { count: '30' } },
    });

    // Each is in the final dossier exactly if it was answered with 200
    const late = await inParallel(30, 4, async (index) => {
      if (index === 10) await api.post(taskPath(tally, 'review', 'complete'));
      return (await patch(apis[index % 2], tally, { [`late${index}`]: true })).status;
    });
    const { dossier } = await api.completed(tally.id);
    expect(late).toEqual(late.map((_, index) => (dossier[`late${index}`] ? 200 : 409)));
    expect(new Set(late)).toEqual(new Set([200, 409]));
  });

  test('a form that races the lapse of its precondition is either refused at once, or applied', async () => {
    // Given claims that each offer a task, and close after an automatic one
    const { api } = shared;
    const items = (work) =>
      work
        .userTask('expert', rules({ precondition: '= large' }))
        .item()
        .serviceTask('settle', { ...counting, ...rules({ precondition: '= not(large)', required: 'true' }) });
    await api.deploy(model('claim').adHoc('work', items, rules({ exitCondition: '= not(large)' })));
    const clerk = await api.as('clerk');

    await inParallel(40, 8, async (index) => {
      const claim = await api.run('claim', { large: true });
      const isStarted = index % 2 === 0;
      if (isStarted) await clerk.post(taskPath(claim, 'expert', 'start'));

      // When the edit and the hand-in are sent together
      const [, verdict] = await Promise.all([
        api.post(`/v1/cases/${claim.id}/edit`, { dossier: { large: false } }),
        clerk.verdict(taskPath(claim, 'expert', 'complete'), { dossier: { opinion: 'sound' } }),
      ]);

      // Then
      expect(isStarted ? ['202'] : ['202', '409 TASK_NOT_OPEN']).toContain(verdict);
      const { dossier } = await api.completed(claim.id);
      expect(dossier).toEqual({ large: false, count: 1, ...(verdict === '202' && { opinion: 'sound' }) });
    });
  });
});
