import { afterAll, expect } from 'vitest';
import { PermanentFailure } from '../../sdk/index.js';
import { keepDeadLetters } from '../../store/dead-letters/letters.js';
import { decision, dmn, table } from '../decisions/dmn-builder.js';
import { model } from '../engine/model-builder.js';
import { barriersOn, screens, settled } from '../support/browser.js';
import { browserTest, useBrowser } from '../support/console.js';
import { startEmbedded } from '../support/embedded.js';
import { clientOf } from '../support/permit.js';
import { until } from '../support/until.js';

const markup = '<img src=x class=planted onerror=alert(1)>[link](#planted)';
const open = useBrowser();
const { api, store, stop } = await startEmbedded({
  tasks: { fail: () => Promise.reject(new PermanentFailure(markup)) },
  dashboards: {
    all: {
      title: markup,
      widgets: [
        { kind: 'chart', title: markup, of: 'cases', by: 'label.mark' },
        { kind: 'count', of: 'tasks' },
        { kind: 'list', of: 'tasks' },
        { kind: 'list', of: 'cases' },
        { kind: 'incidents' },
      ],
    },
  },
});
afterAll(stop);

const form = {
  type: 'default',
  components: [
    { type: 'text', text: 'It says {{said}}' },
    { type: 'text', text: '=said' },
    { type: 'html', content: '<p>It says {{said}}</p>' },
    { type: 'textfield', key: 'said', label: markup, description: '{{said}}' },
  ],
};
const marked = model('marked', { name: markup })
  .element('businessRuleTask', 'decide', { name: markup, 'camunda:decisionRef': 'marks' })
  .parallel('both');
const marks = table('FIRST', [['said', { label: markup }]], [markup], [`"${markup}"`, `"${markup}"`]);
marked.userTask('read', { name: markup, 'camunda:formRef': 'read', 'camunda:assignee': 'admin' }).from('both');
marked.serviceTask('fail', { name: markup, 'caseline:lock': 'none' });
await clientOf(api).deploy({
  files: [
    { name: 'marked.bpmn', content: marked.xml() },
    { name: 'marks.dmn', content: dmn('camunda7', decision('marks', marks, { name: markup })) },
    { name: 'read.form', content: JSON.stringify(form) },
  ],
});
const metadata = {
  title: markup,
  labels: { mark: markup },
  people: { [markup]: [markup] },
  links: [{ relation: markup, url: 'https://example.org/', title: markup }],
};
const found = await api.run('marked', { said: markup, [markup]: [markup] }, { businessKey: markup, metadata });
await api.post(`/v1/cases/${found.id}/comments`, { text: markup });
await api.post('/v1/messages', { name: markup, correlationKey: markup, ttl: 0 });
const bytes = Buffer.from(markup);
const record = { topic: 'orders', partition: 0, offset: '0', timestamp: 0, key: bytes, headers: {}, value: bytes };
await keepDeadLetters(store, 'group', [{ record, code: 'UNDECODABLE', cause: markup }]);
await until(async () => (await api.get('/v1/lists/tasks')).items.length > 0);

const pagesWithMarkup = [
  '/',
  '/work',
  `/work/${found.tasks.find(({ kind }) => kind === 'user').id}`,
  '/cases',
  '/cases/new',
  ...['', 'timeline', 'comments', 'trace', 'decisions', 'maintenance'].map(
    (section) => `/cases/${found.id}/${section}`,
  ),
  ...['incidents', 'messages', 'dead-letters'].map((section) => `/maintenance/${section}`),
  `/maintenance/incidents/${found.incidents[0].id}`,
  `/maintenance/dead-letters/${(await api.get('/v1/dead-letters')).items[0].id}`,
  '/pipeline',
  '/models',
  '/models/marked',
  '/modeller?type=marked',
];

for (const [name, screen] of Object.entries(screens)) {
  browserTest(
    `on a ${name}, every page shows markup as text, fits the screen, and has no serious barrier`,
    async () => {
      const page = await open(api, '/', { screen });
      const faults = {};
      for (const path of pagesWithMarkup) {
        await page.visit(path);
        await settled(page);
        await page.waitForFunction(
          (text) => document.querySelector('main').textContent.replace(/\s/g, '').includes(text),
          'class=planted',
        );
        const planted = await page.locator('img.planted, a[href="#planted"]').count();
        const all = [...(planted > 0 ? ['Markup was rendered.'] : []), ...(await barriersOn(page))];
        if (all.length > 0) faults[path] = all;
      }
      expect(faults).toEqual({});
    },
  );
}

browserTest('the policy stops a script that gets into the page all the same', async () => {
  const page = await open(api);
  await settled(page);

  await page.evaluate(() =>
    document.body.insertAdjacentHTML('beforeend', '<img src="data:," onerror="window.hasRun = true">'),
  );

  await until(() => page.faults.length > 0);
  expect(page.faults.splice(0).join()).toMatch(/script-src 'self'/);
  expect(await page.evaluate('window.hasRun')).toBeUndefined();
});

browserTest('a widget fails on its own, and comes back', async () => {
  const page = await open(api, '/models');
  await page.route('**/v1/lists/cases/counts?by=*', (route) => route.fulfill({ status: 500, body: 'Down' }));
  await page.follow('Dashboards');

  await page.shows(/answers 500/);
  await page.getByRole('region', { name: 'Tasks' }).getByRole('link', { name: markup }).waitFor();
  expect(await page.getByRole('alert').count()).toBe(1);
  await page.unrouteAll();
  await page
    .getByRole('region', { name: markup })
    .getByRole('link')
    .or(page.getByRole('button', { name: 'Try again' }))
    .click();
  await page.getByRole('alert').waitFor({ state: 'detached' });
});
