// npm run screenshots: renews docs/console.png.
// npm run screenshots -- FOLDER [CASES]: takes every page in every state, to be looked at, and lists what axe finds.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { keepDeadLetters } from '../store/dead-letters/letters.js';
import { model } from '../test/engine/model-builder.js';
import { inParallel } from '../test/support/api.js';
import { barriersOn, launchBrowser, newTab, screens, settled } from '../test/support/browser.js';
import { startPermit } from '../test/support/permit.js';
import { until } from '../test/support/until.js';

const [folder, caseCount = '10000'] = process.argv.slice(2);
const ask = () => Promise.reject(new Error('The land registry does not answer.'));
const { api, store, stop } = await startPermit(({ tasks }) => ({ tasks: { ...tasks, ask } }), {
  CASELINE_MAX_BACKLOG: '1000000',
});
const browser = await launchBrowser();

const works = ['Café extension', 'Loft conversion', 'New shop front', 'Garden studio', 'Roof terrace'];
const streets = ['Quay Street', 'Mill Lane', 'Weir Walk'];
const application = (index: number) => ({
  applicant: 'harbour-bakery',
  works: works[index % works.length],
  address: `${12 + index} ${streets[index % streets.length]}`,
  ...(index % 50 !== 7 && { floorArea: 240 - 30 * (index % 7) }),
});

async function tabOn(screen) {
  const page = await newTab(browser, [api.url], screen);
  await page.goto(`${api.url}/console/#token=${api.token}`);
  await settled(page);
  return page;
}

async function take(state: string, paths: Record<string, string>, answer?) {
  for (const [size, screen] of Object.entries(screens)) {
    const page = await tabOn(screen);
    if (answer) await page.route(/\/v1\/(?!me$)/, answer);
    for (const [name, path] of Object.entries(paths)) {
      await page.goto(`${api.url}/console/#${path}`);
      if (answer) await page.reload();
      await (state === 'loading' ? page.locator('h1').waitFor() : settled(page));
      await page.screenshot({ path: join(folder, `${state}-${size}-${name}.png`) });
      for (const fault of [...page.faults.splice(0), ...(await barriersOn(page))])
        console.log(`${state} ${size} ${name}: ${fault}`);
    }
    await page.context().close();
  }
}

const named = (...paths: string[]) =>
  Object.fromEntries(paths.map((path) => [path.replaceAll('/', '-') || 'home', `/${path}`]));
const topics = ['incidents', 'retries', 'parked', 'locks', 'timers', 'unserved', 'messages', 'dead-letters', 'batches'];
const general = named(
  '',
  'work',
  'cases',
  'cases/new',
  'pipeline',
  'models',
  'models/permit',
  'modeller',
  ...topics.map((topic) => `maintenance/${topic}`),
);

/** One of each kind of trouble. Returns the pages that show one thing. */
async function makeTrouble(permit) {
  const retried = '<camunda:failedJobRetryTimeCycle>R3/PT20M</camunda:failedJobRetryTimeCycle>';
  await api.deploy(
    model('search', { name: 'Title search' }).serviceTask('ask', { name: 'Ask the land registry' }, retried).end(),
  );
  await api.deploy(model('survey', { name: 'Survey' }).serviceTask('order-survey').end());
  const search = await api.caseWhen((await api.start('search')).id, ({ tasks }) => tasks[0]?.status === 'retrying');
  await api.start('survey');
  const locked = await api.run('permit', application(5));
  await api.post(`/v1/tasks/${locked.tasks[0].id}/start`);
  await api.message(locked, 'withdrawn');
  await api.post('/v1/messages', { name: 'paid', correlationKey: 'BP-1', ttl: 0 });
  const record = {
    topic: 'payments',
    partition: 0,
    offset: '17',
    timestamp: 0,
    key: null,
    headers: {},
    value: Buffer.from('{"amount": '),
  };
  await keepDeadLetters(store, 'inbound.payments', [{ record, code: 'UNDECODABLE', cause: 'The value is not JSON.' }]);
  const { incidents } = await api.run('permit', application(7));
  const batch = await api.post('/v1/batches', { action: 'cancel-cases', ids: [(await api.start('survey')).id] });
  return {
    task: `/work/${locked.tasks[0].id}`,
    ...Object.fromEntries(
      ['', 'diagram', 'timeline', 'comments', 'trace', 'maintenance'].map((part) => [
        `case-${part}`,
        `/cases/${permit.id}/${part}`,
      ]),
    ),
    'maintenance-locks': '/maintenance/locks?minutes=0',
    incident: `/maintenance/incidents/${incidents[0].id}`,
    retry: `/maintenance/retries/${search.tasks[0].id}`,
    letter: `/maintenance/dead-letters/${(await api.get('/v1/dead-letters')).items[0].id}`,
    batch: `/maintenance/batches/${batch.id}`,
    modeller: '/modeller?type=permit',
  };
}

try {
  if (folder) {
    mkdirSync(folder, { recursive: true });
    await take('empty', general);
  }
  const applied = await api.run('permit', { ...application(0), listedBuilding: true });
  const permit = await api.complete(applied, 'supply-drawings', { drawings: 'https://files.example/quay-street.pdf' });
  if (folder) {
    await api.post(`/v1/cases/${permit.id}/comments`, { text: 'The neighbour has asked for the drawings.' });
    const all = { ...general, ...(await makeTrouble(permit)) };
    await take('loading', all, () => {});
    const problem = {
      status: 500,
      code: 'INTERNAL_ERROR',
      detail: 'The request failed on the server.',
      fix: 'Look in its log.',
    };
    await take('failing', all, (route) =>
      route.fulfill({ status: 500, contentType: 'application/problem+json', body: JSON.stringify(problem) }),
    );
    await inParallel(Number(caseCount), 200, (index) => api.start('permit', application(index + 1)));
    await until(
      () => api.get('/v1/status'),
      ({ groups }) => groups?.every(({ lanes }) => lanes.every(({ lag }) => lag === 0)),
      900_000,
    );
    await take('full', all);
  } else {
    const page = await tabOn({ width: 1366, height: 960 });
    await page.goto(`${api.url}/console/#/cases/${permit.id}`);
    await page.locator('.is-active').first().waitFor();
    await settled(page);
    await page.screenshot({ path: 'docs/console.png' });
  }
} finally {
  await browser.close();
  await stop();
}
