import { afterAll, expect } from 'vitest';
import { model } from '../engine/model-builder.js';
import { taskPath } from '../support/api.js';
import { browserTest, useBrowser } from '../support/console.js';
import { clientOf, startPermit } from '../support/permit.js';
import { until } from '../support/until.js';

const open = useBrowser();
const { api, stop } = await startPermit(undefined, { CASELINE_USER_LEASE_MS: '3000' });
afterAll(stop);
const inspector = await api.as('inspector', { groups: ['building-control'] });
const colleague = await api.as('colleague', { groups: ['building-control'] });
const bakery = await api.as('harbour-bakery', { roles: [] });

const smallPermit = (works: string) => api.run('permit', { works, address: '3 Mill Lane', floorArea: 40 });
const taskOf = ({ tasks }) => api.get(`/v1/tasks/${tasks[0].id}`);

browserTest('a permit goes from its application to its grant', async () => {
  const applicant = await open(bakery);
  await applicant.follow('Start a case');
  await applicant.getByLabel('Applicant').fill('harbour-bakery');
  await applicant.getByLabel('Planned works').fill('Café extension');
  await applicant.getByLabel('Floor area').fill('240');
  await applicant.press('Start the case');
  await applicant.shows('Field is required.');
  await applicant.getByLabel('Address').fill('12 Quay Street');
  await applicant.press('Start the case');

  await applicant.follow('Supply drawings');
  await applicant.getByLabel('Address of the drawings').fill('https://files.example/quay.pdf');
  await applicant.press('Hand in');
  await applicant.follow('Timeline');

  const office = await open(inspector, '/work?search=cafe&sort=name');
  await office.follow('Consult neighbours');
  await office.press('Hand in');
  // The next task of the list opens by itself.
  await office.getByRole('heading', { name: 'Inspect site' }).waitFor();
  await office.follow('Work');
  await office.follow('Review application');
  await office.getByLabel('Grant the permit').check();
  await office.press('Hand in');

  // The applicant has done nothing meanwhile.
  await applicant.shows(/Permit BP-\w+ is granted for 12 Quay Street/);
  await applicant.shows('completed');
  const { items } = await bakery.get('/v1/cases');
  expect((await api.get(`/v1/cases/${items[0].id}`)).dossier).toMatchObject({
    floorArea: 240,
    approved: true,
    drawings: 'https://files.example/quay.pdf',
  });

  await office.visit(`/cases/${items[0].id}/diagram`);
  await office.locator('.is-passed[data-element-id=review-approves]').waitFor({ state: 'attached' });
  expect(await office.locator('.is-passed[data-element-id=review-refuses]').count()).toBe(0);
  expect(await office.locator('.bjs-powered-by').isVisible()).toBe(true);
});

browserTest('a form keeps its draft and its lease, and tells others who has the case', async () => {
  const permit = await smallPermit('Porch');
  const page = await open(inspector, `/work/${permit.tasks[0].id}`);
  await page.getByLabel('Reasons').waitFor();
  expect((await taskOf(permit)).status).toBe('open');

  await page.getByLabel('Reasons').fill('Fits the street.');
  await page.shows('Draft saved');
  const first = await taskOf(permit);
  expect(first).toMatchObject({ holder: 'inspector', draft: { reasons: 'Fits the street.' } });
  const later = await until(
    () => taskOf(permit),
    ({ leaseEndsAt }) => Date.parse(leaseEndsAt) > Date.parse(first.leaseEndsAt) + 3000,
  );
  expect(later).toMatchObject({ status: 'started', attempt: first.attempt });

  const other = await open(colleague, `/cases/${permit.id}`);
  await other.shows(/inspector locked this case/);

  await page.reload();
  expect(await page.getByLabel('Reasons').inputValue()).toBe('Fits the street.');
  await page.press('Put aside');
  await other.getByText(/inspector locked this case/).waitFor({ state: 'detached' });
  await other.follow('Review application');
  await other.shows('This form has a draft by inspector.');
  expect(await other.getByLabel('Reasons').inputValue()).toBe('Fits the street.');
});

browserTest('a form whose task was taken away starts it again at the next change', async () => {
  const permit = await smallPermit('Shed');
  const page = await open(inspector, `/work/${permit.tasks[0].id}`);
  await page.getByLabel('Reasons').fill('Small');
  await page.shows('Draft saved');
  await api.post(taskPath(permit, 'review', 'reopen'), {}, { prefer: 'wait=10' });

  await page.getByLabel('Reasons').fill('Small and neat');

  await until(
    () => taskOf(permit),
    ({ status, draft }) => status === 'started' && draft.reasons === 'Small and neat',
  );
});

browserTest('filters live in the address, and many tasks are handed in at once', async () => {
  const permits = [await smallPermit('Dormer one'), await smallPermit('Dormer two')];
  const untouched = await smallPermit('Garage');
  const page = await open(inspector, '/work');
  await page.getByRole('searchbox').fill('dormer');
  await page.waitForURL(/search=dormer/);
  await page.reload();
  await page.shows('2 open tasks');
  await page.getByLabel('Select all on this page').check();
  await page.press('Hand in…');
  await page.getByLabel('Yes').check();
  await page.press('Hand in all');

  await page.shows('2 applied');
  for (const { id } of permits) expect((await api.completed(id)).dossier.approved).toBe(true);
  expect((await taskOf(untouched)).status).toBe('open');
});

browserTest('a task can be found and handed in with the keyboard alone', async () => {
  const permit = await smallPermit('Balcony');
  const page = await open(inspector, '/work?search=balcony');
  async function tabTo(target) {
    await target.waitFor();
    for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(25);
      await page.keyboard.press('Tab');
    }
  }
  await tabTo(page.getByRole('link', { name: 'Review application' }));
  await page.keyboard.press('Enter');
  await tabTo(page.getByLabel('Grant the permit'));
  await page.keyboard.press('Space');
  await tabTo(page.getByRole('button', { name: 'Hand in' }));
  await page.keyboard.press('Enter');

  expect((await api.completed(permit.id)).dossier.approved).toBe(true);
});

browserTest("the work pages load none of the diagram's or the modeller's code", async () => {
  const permit = await smallPermit('Fence');
  const page = await open(inspector, '/work?search=fence');
  await page.follow('Review application');
  await page.getByLabel('Reasons').waitFor();
  async function hasLoaded(word: string) {
    const urls = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
    const scripts = await Promise.all(
      urls.filter((url) => url.endsWith('.js')).map(async (url) => (await fetch(url)).text()),
    );
    return scripts.some((code) => code.includes(word));
  }
  expect([await hasLoaded('bpmn:Task'), await hasLoaded('bio-properties-panel')]).toEqual([false, false]);

  await page.visit(`/cases/${permit.id}/diagram`);
  await page.locator('.is-active[data-element-id=review]').waitFor();
  expect([await hasLoaded('bpmn:Task'), await hasLoaded('bio-properties-panel')]).toEqual([true, false]);
});

browserTest('a form writes back no time that it has only shown, and computes from the very last key', async () => {
  const components = [
    {
      type: 'datetime',
      subtype: 'datetime',
      key: 'seen',
      dateLabel: 'Seen',
      timeSerializingFormat: 'utc_offset',
      timeInterval: 15,
    },
    { type: 'number', key: 'count', label: 'Count' },
    { type: 'expression', key: 'double', expression: '=count * 2', computeOn: 'change' },
  ];
  const builder = model('tally').userTask('count', { 'camunda:formRef': 'count' }).end();
  await clientOf(api).deploy({
    files: [
      { name: 'tally.bpmn', content: builder.xml() },
      { name: 'count.form', content: JSON.stringify({ type: 'default', components }) },
    ],
  });
  const found = await api.run('tally', { seen: '2027-03-01T10:00:30Z', count: 2 });
  const page = await open(inspector, `/work/${found.tasks[0].id}`);
  await page.getByRole('textbox', { name: 'Count' }).fill('5');
  await page.press('Hand in');

  expect((await api.completed(found.id)).dossier).toEqual({ seen: '2027-03-01T10:00:30Z', count: 5, double: 10 });
});

browserTest("a schema's form sends only what was changed, and shows what the schema refuses", async () => {
  const schema = {
    properties: {
      note: { type: 'string' },
      amount: { title: 'Amount', type: 'number', exclusiveMinimum: 0 },
      urgent: { type: 'boolean' },
      lines: { items: { properties: { count: { title: 'Count', type: 'number' }, remark: { type: 'string' } } } },
      drafts: { title: 'Drafts', items: { properties: { text: { type: 'string' } } } },
      address: { properties: { street: { title: 'Street', type: 'string' }, floor: { type: 'integer' } } },
    },
  };
  const claim = model('claim', { 'caseline:dossierSchema': 'claim.json' }).userTask('check').end();
  await clientOf(api).deploy({
    files: [
      { name: 'claim.bpmn', content: claim.xml() },
      { name: 'claim.json', content: JSON.stringify(schema) },
    ],
  });
  const found = await api.run('claim', {
    address: { street: 'Old Road', gate: 'green' },
    lines: [{ count: 1, remark: '', tags: [], by: null }],
    drafts: [{ text: 'Old' }],
  });
  const page = await open(inspector, `/work/${found.tasks[0].id}`);
  await page.getByLabel('Street').fill('New Road');
  await page.getByLabel('Count').fill('2');
  await page
    .getByRole('button', { name: /Remove list item/ })
    .last()
    .click();
  await page.getByLabel('Amount').fill('0');
  await page.press('Hand in');
  await page.shows('Amount must be > 0.');
  await page.getByLabel('Amount').fill('12.5');
  await page.press('Hand in');

  expect((await api.completed(found.id)).dossier).toEqual({
    amount: 12.5,
    lines: [{ count: 2, remark: '', tags: [], by: null }],
    drafts: [],
    address: { street: 'New Road', gate: 'green' },
  });
});
