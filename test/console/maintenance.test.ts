import { afterAll, expect } from 'vitest';
import { keepDeadLetters } from '../../store/dead-letters/letters.js';
import { model } from '../engine/model-builder.js';
import { browserTest, useBrowser } from '../support/console.js';
import { clientOf, startPermit } from '../support/permit.js';

const open = useBrowser();
let isRegistryDown = true;
const { api, store, stop } = await startPermit(({ tasks }) => ({
  tasks: {
    ...tasks,
    ask: () => (isRegistryDown ? Promise.reject(new Error('The registry is down.')) : { answer: 42 }),
  },
}));
afterAll(stop);
const operator = await api.as('operator', { roles: ['operator'] });

browserTest('an incident is found, understood and mended', async () => {
  const page = await open(operator, '/maintenance');
  await page.shows('There are no open incidents.');
  const [permit] = [
    await api.run('permit', { address: '1 Weir Walk' }),
    await api.run('permit', { address: '2 Weir Walk' }),
  ];

  await page.visit(`/cases/${permit.id}`);
  await page.shows('Stuck at Calculate fee:');
  await page.visit('/maintenance');
  await page
    .getByRole('row', { name: /The application gives no floor area.*Calculate fee.* 2 / })
    .getByRole('link')
    .click();
  await page
    .getByRole('row', { name: new RegExp(`Calculate fee.*${permit.id.slice(-8)}`) })
    .getByRole('link', { name: /no floor area/ })
    .click();
  await page.getByRole('heading', { name: 'Incident at Calculate fee' }).waitFor();
  await page
    .getByRole('region', { name: 'Error' })
    .getByText(/caseline\.config\.ts/)
    .waitFor();
  await page.getByRole('region', { name: 'Data' }).getByText('1 Weir Walk').waitFor();
  await page.getByRole('region', { name: 'Attempts' }).getByText('Became an incident').waitFor();
  await page.locator('.is-stuck[data-element-id=calculate-fee]').waitFor();

  await page.press('Retry');
  await page.follow('Open the new incident');
  await page.press('Edit the dossier…');
  const editor = page.getByRole('dialog').getByRole('textbox');
  await editor.fill(JSON.stringify({ ...JSON.parse(await editor.inputValue()), floorArea: 'big' }));
  await page.press('Edit the dossier');
  await page.shows(/floorArea must be number/);
  await editor.fill((await editor.inputValue()).replace('"big"', '85'));
  await page.press('Edit the dossier');
  await page.press('Retry');

  await page.shows(/operator resolved this incident/);
  expect(await api.get(`/v1/cases/${permit.id}`)).toMatchObject({ incidents: [], dossier: { fee: 1270 } });
});

browserTest('a retry counts down, shows inside its called process, and can be made at once', async () => {
  await api.deploy(
    model('lookup')
      .serviceTask('ask', {}, '<camunda:failedJobRetryTimeCycle>R3/PT100S</camunda:failedJobRetryTimeCycle>')
      .end(),
  );
  await api.deploy(model('outer').call('look-up', 'lookup').end());
  const { id } = await api.start('outer');
  const page = await open(operator, `/cases/${id}/diagram`);
  // Neither model has a picture of its own.
  await page.locator('.djs-connection.is-passed').waitFor({ state: 'attached' });
  await page.locator('.is-active[data-element-id=look-up]').click();
  await page.locator('.is-active[data-element-id=ask]').waitFor();

  await page.visit('/maintenance/retries');
  const countdown = page.getByRole('row', { name: /The registry is down/ }).locator('time');
  const first = await countdown.innerText();
  expect(first).toMatch(/^in \d+ seconds$/);
  await countdown.filter({ hasNotText: first }).waitFor();
  isRegistryDown = false;
  await page.press('Retry now');

  await page.shows('No task is waiting for a retry.');
  await api.completed(id);
});

browserTest('a parked command, a lock, a message and a dead letter each have their repair', async () => {
  const permit = await api.run('permit', { address: '3 Weir Walk', floorArea: 20 });
  await api.post(`/v1/tasks/${permit.tasks[0].id}/start`);
  await api.message(permit, 'withdrawn');
  await api.post('/v1/messages', { name: 'paid', correlationKey: 'late', ttl: 0 });
  const record = { topic: 'orders', partition: 0, offset: '0', timestamp: 0, key: null, headers: {}, value: null };
  await keepDeadLetters(store, 'group', [{ record, code: 'UNDECODABLE', cause: 'It has no value.' }]);
  const page = await open(operator, `/cases/${permit.id}/maintenance`);
  async function repair(label: string, outcome: string) {
    await page.press(`${label}…`);
    await page.press(label);
    await page.shows(outcome);
  }

  await repair('Discard the command', 'No command is parked.');
  await repair('Unlock', 'Nothing holds a lock.');
  expect(await api.get(`/v1/cases/${permit.id}`)).toMatchObject({ status: 'active', lock: null, parked: [] });
  await page.visit('/maintenance/dead-letters');
  await repair('Discard', 'No dead letter is open.');
  await page.follow('Messages');
  await page.press('Send again');
  await page.shows('A copy is sent.');
  expect((await api.get('/v1/messages?name=paid')).items).toHaveLength(2);
});

browserTest('cases are migrated after a dry run, and a token is moved', async () => {
  const lease = (id: string, name: string) =>
    model('lease').userTask(id, { name }).userTask('sign', { name: 'Sign' }).boundary('late', id, { duration: 'P3D' });
  await api.deploy(lease('review', 'Review'));
  const [first, second] = [await api.run('lease'), await api.run('lease', { fax: 1, rent: 900 })];
  await api.deploy(lease('assess', 'Assess'));
  const page = await open(operator, `/cases/${first.id}`);
  const dialog = page.getByRole('dialog');
  const confirm = (name: string) => dialog.getByRole('button', { name, exact: true }).click();
  const mapReview = () => dialog.getByLabel('Review (review) becomes').selectOption('assess');

  await page.press('Migrate…');
  await page.shows('The case waits at "review", which the new version does not have.');
  await mapReview();
  await dialog.getByRole('row', { name: /kept timer late/ }).waitFor();
  await confirm('Migrate');
  await page.shows('lease, version 2');

  await page.press('Move a token…');
  for (const [field, option] of [
    ['Cancel what waits at', 'Assess (assess)'],
    ['Start before', 'Sign (sign)'],
  ]) {
    await dialog.getByRole('combobox', { name: field }).focus();
    await page.keyboard.press('ArrowDown');
    await page.press(option, 'option');
  }
  await dialog.getByRole('row', { name: /begun task sign/ }).waitFor();
  await confirm('Move a token');
  await page.locator('.is-active[data-element-id=sign]').waitFor();

  await page.visit('/models/lease?version=1');
  await page.press('Migrate its cases…');
  await page.shows('0 of 1 active case would be migrated.');
  await mapReview();
  await dialog.getByLabel('Fields to remove from the dossier').fill('fax');
  await page.keyboard.press('Enter');
  await page.shows('1 of 1 active case would be migrated.');
  await confirm('Migrate its cases');
  await page.getByRole('heading', { name: 'Migrate 1 case' }).waitFor();
  expect((await api.caseWhen(second.id, ({ version }) => version === 2)).dossier).toEqual({ rent: 900 });
});

browserTest('a form that is open during a migration becomes the new one, and keeps its answers', async () => {
  const note = { type: 'textfield', key: 'note', label: 'Note' };
  const reason = { type: 'textfield', key: 'reason', label: 'Reason', validate: { required: true } };
  const deploy = (...components: object[]) =>
    clientOf(api).deploy({
      files: [
        { name: 'loss.bpmn', content: model('loss').userTask('assess', { 'camunda:formRef': 'assess' }).end().xml() },
        { name: 'assess.form', content: JSON.stringify({ type: 'default', components }) },
      ],
    });
  await deploy(note);
  const found = await api.run('loss');
  await deploy(note, reason);
  const page = await open(api, `/work/${found.tasks[0].id}`);
  await page.getByRole('textbox', { name: 'Note' }).fill('Hail');
  await page.shows('Draft saved');

  await operator.post(`/v1/cases/${found.id}/migrate`, {});
  await page.getByRole('textbox', { name: 'Reason' }).fill('Covered');
  await page.press('Hand in');

  expect((await api.completed(found.id)).dossier).toEqual({ note: 'Hail', reason: 'Covered' });
});
