import { expect, test } from 'vitest';
import { model, rules } from '../engine/model-builder.js';
import { inParallel, taskPath } from '../support/api.js';
import { counting, freshNamespace } from '../support/on-stack.js';
import { describeOnStack } from '../support/stack.js';

describeOnStack('dynamic work', () => {
  test('a form that races the lapse of its precondition is either refused at once, or applied', async () => {
    // Given claims that each offer a task, and close after an automatic one
    const { api } = await (await freshNamespace()).serve();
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
