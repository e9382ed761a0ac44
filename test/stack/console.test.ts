import { expect, onTestFinished } from 'vitest';
import { Api } from '../support/api.js';
import { browserTest, useBrowser } from '../support/console.js';
import { Namespace } from '../support/namespace.js';
import { deployPermit } from '../support/permit.js';
import { startRoundRobin } from '../support/round-robin.js';
import { describeOnStack, stackSettings } from '../support/stack.js';
import { until } from '../support/until.js';

const open = useBrowser();

describeOnStack('the console behind a round-robin proxy', () => {
  browserTest('loses nothing of a form when an api process is killed, and draws the pipeline', async () => {
    const ns = new Namespace(
      { ...stackSettings, CASELINE_SERVICE_PAYMENTS_TOKEN: 'not-a-real-token' },
      'examples/permit',
    );
    onTestFinished(() => ns.remove());
    await ns.setUp();
    const [survivor, victim] = await Promise.all([ns.serve(), ns.serve('api')]);
    const proxy = await startRoundRobin([survivor.api.url, victim.api.url]);
    onTestFinished(proxy.stop);
    const { api } = survivor;
    await deployPermit(api);
    const permit = await api.run('permit', { address: '3 Mill Lane', floorArea: 40 });
    const { token } = await api.as('inspector', { groups: ['building-control'] });

    const page = await open(new Api(proxy.url, token), '/work');
    await page.follow('Review application');
    const reasons = page.getByLabel('Reasons');
    await reasons.fill('Before the crash.');
    await page.shows('Draft saved');
    expect(new Set(proxy.seen.map(({ url }) => url)).size).toBe(2);

    await reasons.pressSequentially(' During');
    await victim.stop('SIGKILL');
    await reasons.pressSequentially(' and after it.');
    const text = 'Before the crash. During and after it.';
    await until(async () => (await api.get(`/v1/tasks/${permit.tasks[0].id}`)).draft.reasons === text);
    await page.getByLabel('Grant the permit').check();
    await page.press('Hand in');
    await page.shows('Nothing is waiting here.');

    expect(proxy.seen.filter(({ status }) => status === 502)).not.toEqual([]);
    expect((await api.completed(permit.id)).dossier).toMatchObject({ approved: true, reasons: text });
    expect(await api.story(permit, /TaskStarted|TaskCompleted/)).toEqual(
      expect.arrayContaining(['TaskStarted review inspector', 'TaskCompleted review inspector']),
    );

    // Only "caseline dev" lets a link sign in.
    await (await open({ url: api.url }, `token=${token}`)).shows('Sign in to Caseline');

    const operator = await open(api, '/pipeline');
    const drawing = operator.getByRole('region', { name: 'The pipeline' });
    for (const part of ['Connector: running', /Slot: \w+, holds/, 'Pool backend', /1 worker · lag \d/])
      await drawing.getByText(part).first().waitFor();
  });
});
