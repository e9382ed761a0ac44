import { expect, test } from 'vitest';
import { deriving, label, patch, readDossier } from '../case-data/models.js';
import { inParallel, taskPath } from '../support/api.js';
import { serveForTest, sharedNamespace } from '../support/on-stack.js';
import { describeOnStack } from '../support/stack.js';

describeOnStack('patches that race', () => {
  const shared = sharedNamespace({}, undefined, 'api,processor');

  test('through two processes lose no update, and never get in behind a hand-in', async () => {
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
});
