import { readFileSync } from 'node:fs';
import { afterAll, expect } from 'vitest';
import { decision, dmn, table } from '../decisions/dmn-builder.js';
import { model } from '../engine/model-builder.js';
import { browserTest, useBrowser } from '../support/console.js';
import { startPermit } from '../support/permit.js';

const open = useBrowser();
const { api, stop } = await startPermit(({ tasks }) => ({
  tasks: { ...tasks, greet: ({ dossier }) => ({ greeting: `Hello, ${dossier.name}` }) },
}));
afterAll(stop);

/** Adds an element after the selected one, as a person does: from the context pad, and then by changing its type. */
async function append(page, action: string, type?: string, name?: string) {
  await page.locator(`.djs-context-pad [data-action="append.${action}"]`).click();
  if (!type) return;
  await page.keyboard.type(name);
  await page.keyboard.press('Enter');
  await page.locator('.djs-context-pad [data-action=replace]').click();
  await page.locator(`.djs-popup [data-id=replace-with-${type}]`).click();
  await page.keyboard.press('Escape');
}

async function downloaded(page, button: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent('download'), page.press(button)]);
  return readFileSync(await download.path(), 'utf8');
}

browserTest('a model is drawn, given a form, tried, deployed and run', async () => {
  const page = await open(api, '/modeller');
  await page.press('Files', 'tab');
  await page.press('New form…');
  await page.getByRole('dialog').getByLabel('Name').fill('ask');
  await page.press('New form');
  await page.locator('.fjs-palette [data-field-type=textfield]').press('Enter');
  await page.locator('.fjs-editor-container .fjs-form-field-textfield').click();
  await page.locator('.fjs-properties-panel [data-group-id=group-general] .bio-properties-panel-group-header').click();
  await page.getByLabel('Key', { exact: true }).fill('name');
  await page.press('Done');

  await page.press('Properties', 'tab');
  await page.locator('[data-element-id=start]').click();
  await append(page, 'append-task', 'user-task', 'Ask the name');
  await page.getByLabel('Form file').selectOption('ask');
  await append(page, 'append-task', 'service-task', 'Greet');
  await page.locator('.djs-shape.is-warned, .djs-shape.is-stuck').waitFor();
  await page.getByLabel('Handler').selectOption('greet');
  await append(page, 'end-event');
  await page.press(/Findings/, 'tab');
  await page.shows('Nothing is wrong with this model.');

  await page.press('Try it', 'tab');
  await page.press('Start');
  await page.getByRole('region', { name: 'Ask the name' }).getByLabel('Text field').fill('Ada');
  await page.press('Complete');
  await page.getByRole('region', { name: 'Greet' }).getByRole('button', { name: 'Complete' }).click();
  await page.getByRole('tabpanel').getByText('completed').waitFor();
  expect(JSON.parse(await downloaded(page, 'Save as a test')).steps[1]).toMatchObject({ dossier: { name: 'Ada' } });
  expect((await api.get('/v1/case-types')).items.map(({ type }) => type)).toEqual(['permit']);

  await page.reload();
  await page.press('Deploy');
  await page.follow('start a case');
  await page.press('Start the case');
  await page.follow('Ask the name');
  await page.getByLabel('Text field').fill('Grace');
  await page.press('Hand in');
  await page.shows('Hello, Grace');
});

browserTest('a deployed model that mixes both spellings is edited, and keeps all else', async () => {
  const page = await open(api, '/models/permit');
  await page.follow('Edit');
  await page.locator('[data-element-id=inspect-site]').click();
  expect(await page.getByLabel('Precondition').inputValue()).toBe('= floorArea > 100');
  await page.getByLabel('Case lock').selectOption('none');

  const xml = await downloaded(page, 'Download');

  const partsOf = (text: string) => text.match(/(?<=[ <])(caseline|camunda|zeebe):\w+/g).sort();
  expect(partsOf(xml)).toEqual(
    [...partsOf(readFileSync('examples/permit/models/permit.bpmn', 'utf8')), 'caseline:lock'].sort(),
  );
  await page.locator('.djs-context-pad [data-action=replace]').click();
  await page.locator('.djs-popup [data-id=replace-with-task]').click();
  await page.keyboard.press('Escape');
  await page.locator('.is-stuck[data-element-id=inspect-site]').waitFor();
  await page.getByLabel('caseline:lock').clear();
  await page.press('Deploy');
  await page.shows('permit is deployed as version 2.');
  const namesIn = async (version: number) =>
    (await api.get(`/v1/case-types/permit/files?version=${version}`)).files.map(({ name }) => name);
  expect(await namesIn(2)).toEqual((await namesIn(1)).filter((name) => name !== 'inspection.form'));
});

browserTest('a Camunda 7 file opens in its own encoding, and one that would lose a part is refused', async () => {
  const page = await open(api, '/modeller');
  const choose = (xml: string) =>
    page.getByLabel('Files to open').setInputFiles({
      name: 'old.bpmn',
      mimeType: 'text/xml',
      buffer: Buffer.from(
        `<?xml version="1.0" encoding="ISO-8859-1"?>${xml.replace(/^<\?xml.*?>| xmlns:zeebe=".*?"/g, '')}`,
        'latin1',
      ),
    });

  await choose(model('old').element('serviceTask', 'fee', { name: 'Gebühr', 'camunda:class': 'org.Fee' }).end().xml());
  await page.locator('[data-element-id=fee]', { hasText: 'Gebühr' }).click();
  await page.getByLabel('Handler').selectOption('greet');
  const xml = await downloaded(page, 'Download');
  expect(xml).toMatch(/name="Gebühr" camunda:type="external" camunda:topic="greet"/);
  expect(xml).not.toMatch(/zeebe|org\.Fee/);

  page.on('dialog', (dialog) => dialog.accept());
  await choose(model('old').userTask('Prüfung').end().xml());
  await page.shows(/would lose a part of it/);
});

browserTest('a model is tried and deployed with its decision, whose matched rules are marked in the case', async () => {
  const rules = Array.from({ length: 25 }, (_, index) => [`${index + 1}`, `"band ${index + 1}"`]);
  const task = { 'camunda:decisionRef': 'band', 'camunda:resultVariable': 'banded' };
  const files = {
    'banding.bpmn': model('banding').element('businessRuleTask', 'decide', task).end().xml(),
    'band.dmn': dmn('camunda7', decision('band', table('UNIQUE', ['3 + 4'], ['name'], ...rules))),
  };
  const page = await open(api, '/modeller');
  await page
    .getByLabel('Files to open')
    .setInputFiles(
      Object.entries(files).map(([name, text]) => ({ name, mimeType: 'text/xml', buffer: Buffer.from(text) })),
    );
  await page.locator('[data-element-id=decide]').waitFor();
  await page.press('Try it', 'tab');
  await page.press('Start');
  await page.shows(/band 7/);
  expect(JSON.parse(await downloaded(page, 'Save as a test')).models).toEqual(Object.keys(files));
  await page.press('Deploy');
  await page.shows('The decision band is deployed as version 1.');

  await page.visit(`/cases/${(await api.run('banding')).id}/decisions`);
  await page.press('Show all 25 rules');

  const rows = page.getByRole('group', { name: 'band' }).locator('tbody tr');
  await rows.nth(24).waitFor();
  expect(await rows.filter({ hasText: 'matched' }).allTextContents()).toEqual(['7 matched7"band 7"']);
});
