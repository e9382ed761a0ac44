import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { newId } from '../../store/ids.js';
import { model } from '../engine/model-builder.js';
import { inParallel, taskPath } from '../support/api.js';
import { startEmbedded } from '../support/embedded.js';
import { allPages, untilListsEqualCases, untilRebuilt } from '../support/lists.js';

const rights = { secret: { read: { groups: ['vetted'] } } };
const { api, store, stop } = await startEmbedded({ rights }, { CASELINE_LISTS_INDEXED_LABELS: 'amount' });
afterAll(stop);
const [anna, ben, applicant, auditor] = await Promise.all([
  api.as('anna', { groups: ['north'] }),
  api.as('ben', { groups: ['south', 'vetted'] }),
  api.as('applicant', { roles: [] }),
  api.as('auditor', { roles: ['auditor'], groups: ['north'] }),
]);
const offer = { name: 'Prüfung', 'camunda:candidateGroups': '${team}', 'camunda:priority': '${priority}' };
await Promise.all([
  ...['permit', 'claim', 'secret'].map((type) => api.deploy(model(type).userTask('review', offer).end())),
  ...['note', 'paged', 'repeated'].map((type) => api.deploy(model(type).userTask('read').end())),
  api.deploy(model('chain').userTask('first').userTask('second').receiveTask('go').userTask('third').end()),
  api.deploy(model('job').serviceTask('unserved').end()),
]);

const settle = () => untilListsEqualCases(store);
const start = (type: string, businessKey: string, metadata = {}, dossier = {}) =>
  api.run(type, { team: 'north', priority: 50, ...dossier }, { businessKey, metadata });

const bakery = await start('permit', 'P-1', {
  title: 'Bakery',
  labels: { amount: '900', district: 'harbour', filed: '2031-01-15' },
  people: { applicant: ['applicant'], handler: ['anna', 'ben'] },
});
const cellar = await start(
  'permit',
  'P-2',
  {
    title: 'cellar',
    labels: { amount: '1270.5', district: 'hill', filed: '2031-02-01' },
    people: { handler: ['anna'] },
  },
  { priority: 80 },
);
const links = [{ relation: 'about', caseId: bakery.id }];
const awning = await start('claim', 'C-1', { title: 'Äwning', labels: { amount: '-20' }, links }, { team: 'south' });
const dormer = await start('claim', 'C-2', { labels: { amount: 'unknown', district: 'harbour' } }, { priority: 9 });
const done = await start('permit', 'P-3');
await start('secret', 'S-1', { people: { applicant: ['applicant'] } });
const hidden = await start('secret', 'S-2', {
  title: 'Bunker',
  labels: { district: 'bunker' },
  people: { spy: ['eve'] },
});
await api.complete(done, 'review');
await api.post(taskPath(cellar, 'review', 'assign'), { assignee: 'ben' });
await api.post(taskPath(cellar, 'review', 'reschedule'), { dueAt: '2020-01-01T00:00:00Z' });
await api.post(taskPath(awning, 'review', 'reschedule'), {
  dueAt: '2999-01-01T00:00:00Z',
  followUpAt: '2998-01-01T00:00:00Z',
});
await anna.post(taskPath(dormer, 'review', 'start'));
await untilRebuilt(api);
await settle();

const ordinary = 'type=permit&type=claim';
async function keysIn(list: string, query: string, who = api) {
  const items = await allPages(who, `/v1/lists/${list}?limit=2&${query}`);
  return items.map((item) => (item.case ?? item).businessKey).join(' ');
}
async function refusalOf(path: string, who = api) {
  const { status, body } = await who.call('GET', `/v1/lists/${path}`);
  return `${status} ${body.code} ${body.detail}`;
}

describe('the case list', () => {
  test('shows a case with its metadata', async () => {
    const { id, type, version, status, businessKey, metadata, createdAt, updatedAt } = await api.get(
      `/v1/cases/${awning.id}`,
    );

    expect(await api.get('/v1/lists/cases?businessKey=C-1')).toEqual({
      items: [
        {
          id,
          type,
          version,
          status,
          businessKey,
          metadata: { people: {}, ...metadata },
          archived: false,
          createdAt,
          updatedAt,
        },
      ],
      next: null,
      behind: false,
    });
  });

  test.each([
    ['', 'P-3 C-2 C-1 P-2 P-1'],
    ['status=completed&status=cancelled', 'P-3'],
    ['archived=true', ''],
    ['archived=false&businessKey=P-1&businessKey=C-1', 'C-1 P-1'],
    ['label.district=harbour', 'C-2 P-1'],
    ['label.district=harbour&label.district=hill&label.amount=1270.50', 'P-2'],
    ['label.district=harb', ''],
    ['atLeast.amount=900', 'P-2 P-1'],
    ['above.amount=900', 'P-2'],
    ['atMost.amount=900&above.amount=-20', 'P-1'],
    ['below.amount=0', 'C-1'],
    ['atLeast.filed=2031-01-01&below.filed=2031-02-01', 'P-1'],
    ['atMost.amount=zzz', 'C-2'],
    ['person=ben', 'P-1'],
    ['people.handler=anna', 'P-2 P-1'],
    ['people.applicant=anna', ''],
    [`linkedTo=${bakery.id}`, 'C-1'],
    [`createdFrom=${cellar.createdAt}&createdBefore=${dormer.createdAt}`, 'C-1 P-2'],
    [`updatedBefore=${done.createdAt}`, 'P-1'],
    [`updatedFrom=${done.createdAt}&sort=-updatedAt`, 'C-2 C-1 P-2 P-3'],
    ['sort=title', 'C-1 P-1 P-2 C-2 P-3'],
    ['sort=-title', 'P-2 P-1 C-1 P-3 C-2'],
    ['sort=businessKey', 'C-1 C-2 P-1 P-2 P-3'],
    ['sort=label.amount', 'C-1 P-1 P-2 C-2 P-3'],
    ['sort=-label.amount', 'C-2 P-2 P-1 C-1 P-3'],
    ['sort=label.none', 'P-1 P-2 C-1 C-2 P-3'],
  ])('with "%s" has %s', async (query, keys) => {
    expect(await keysIn('cases', `${ordinary}&${query}`)).toBe(keys);
  });
});

describe('the work list', () => {
  test('shows a task with its case, and who has started it', async () => {
    expect((await ben.get('/v1/lists/tasks?businessKey=C-2')).items).toMatchObject([
      {
        ...{
          id: dormer.tasks[0].id,
          caseId: dormer.id,
          name: 'Prüfung',
          status: 'started',
          holder: 'anna',
          priority: 9,
        },
        case: { type: 'claim', metadata: { labels: { district: 'harbour' } } },
      },
    ]);
  });

  test.each([
    ['', 'P-1 P-2 C-1 C-2'],
    ['mine=true', 'P-1 C-2'],
    ['mine=false', 'P-2 C-1'],
    ['myGroups=true', 'P-1 P-2 C-2'],
    ['myGroups=true&unassigned=true&status=open', 'P-1'],
    ['unassigned=false', 'P-2'],
    ['assignee=ben&elementId=review', 'P-2'],
    ['candidateGroup=south', 'C-1'],
    ['holder=anna&status=started', 'C-2'],
    ['overdue=true', 'P-2'],
    ['overdue=false', 'P-1 C-1 C-2'],
    ['dueFrom=2020-01-01T00:00:00Z&dueBefore=2999-01-01T00:00:00Z', 'P-2'],
    ['followUpFrom=2020-01-01T00:00:00Z&followUpBefore=2999-01-01T00:00:00Z', 'C-1'],
    ['priorityAtLeast=50', 'P-1 P-2 C-1'],
    ['priorityAtMost=50', 'P-1 C-1 C-2'],
    ['label.district=harbour&atLeast.amount=1&people.handler=ben', 'P-1'],
    ['search=prufung+bak', 'P-1'],
    ['sort=dueAt', 'P-2 C-1 P-1 C-2'],
    ['sort=-dueAt', 'C-1 P-2 C-2 P-1'],
    ['sort=followUpAt', 'C-1 P-1 P-2 C-2'],
    ['sort=-priority', 'P-2 P-1 C-1 C-2'],
    ['sort=priority', 'C-2 C-1 P-1 P-2'],
    ['sort=-label.amount&search=pruf', 'C-2 P-2 P-1 C-1'],
  ])('with "%s" has %s', async (query, keys) => {
    expect(await keysIn('tasks', `${ordinary}&${query}`, anna)).toBe(keys);
  });

  test('has no automatic task', async () => {
    const job = await api.start('job');
    await settle();

    expect((await api.get('/v1/lists/cases?type=job')).items).toMatchObject([{ id: job.id }]);
    expect((await api.get('/v1/lists/tasks?type=job')).items).toEqual([]);
  });

  test('can be had for one case', async () => {
    expect(await keysIn(`cases/${cellar.id}/tasks`, '')).toBe('P-2');
    expect(await keysIn(`cases/${cellar.id}/tasks`, 'mine=true', anna)).toBe('');
    expect(await refusalOf(`cases/${newId()}/tasks`)).toMatch(/^404 CASE_NOT_FOUND/);
  });
});

describe('counts', () => {
  test.each([
    ['cases/counts?', 5, ''],
    ['cases/counts?by=status', 5, 'active 4, completed 1'],
    ['cases/counts?by=label.district', 5, 'harbour 2, null 2, hill 1'],
    ['cases/counts?by=people.handler', 5, 'null 3, anna 2, ben 1'],
    ['cases/counts?by=type&label.district=nowhere', 0, ''],
    ['tasks/counts?by=type', 4, 'claim 2, permit 2'],
    ['tasks/counts?by=candidateGroup&unassigned=true', 3, 'north 2, south 1'],
    ['tasks/counts?by=assignee', 4, 'null 3, ben 1'],
    ['tasks/counts?by=priority', 4, '50 2, 80 1, 9 1'],
    ['tasks/counts?by=label.district&search=pruf', 4, 'harbour 2, hill 1, null 1'],
  ])('%s gives %i: %s', async (path, total, groups) => {
    const counts = await api.get(`/v1/lists/${path}&${ordinary}`);

    expect([counts.total, counts.groups.map(({ value, count }) => `${value} ${count}`).join(', ')]).toEqual([
      total,
      groups,
    ]);
  });

  test('say how many groups are left out', async () => {
    expect(await api.get(`/v1/lists/cases/counts?${ordinary}&by=label.district&limit=1`)).toMatchObject({
      total: 5,
      groups: [{ value: 'harbour', count: 2 }],
      groupsLeftOut: 2,
    });
  });
});

describe('rights', () => {
  const guarded = 'type=permit&type=secret&sort=businessKey';

  test('decide what each list and count holds', async () => {
    const seenBy = async (who) => [
      await keysIn('cases', guarded, who),
      await keysIn('tasks', guarded, who),
      (await who.get('/v1/lists/cases/counts?type=secret')).total,
      (await who.get('/v1/lists/tasks/counts?type=secret')).total,
    ];

    expect(await seenBy(ben)).toEqual(['P-1 P-2 P-3 S-1 S-2', 'P-1 P-2 S-1 S-2', 2, 2]);
    expect(await seenBy(anna)).toEqual(['P-1 P-2 P-3', 'P-1 P-2', 0, 0]);
    expect(await seenBy(applicant)).toEqual(['P-1 S-1', '', 1, 0]);
    expect(await refusalOf(`cases/${cellar.id}/tasks`, applicant)).toMatch(/^404 CASE_NOT_FOUND/);
    expect(await refusalOf(`cases?linkedTo=${cellar.id}`, applicant)).toMatch(/^404 CASE_NOT_FOUND/);
  });

  test.each([
    'cases?search=bunk',
    'tasks?businessKey=S-2',
    'cases?person=eve',
    'tasks?atLeast.district=bunker&atMost.district=bunker',
    'cases/counts?people.spy=eve',
    'tasks/counts?label.district=bunker&mine=false',
  ])('let %s find only what the caller may see', async (path) => {
    const found = await Promise.all([ben, anna, applicant].map((who) => who.get(`/v1/lists/${path}`)));

    expect(found.map(({ total, items }) => total ?? items.length)).toEqual([1, 0, 0]);
  });

  test.each(['cases/counts?by=people.spy', 'tasks/counts?by=label.district', 'tasks/counts?by=type'])(
    'leave hidden cases out of the groups of %s',
    async (path) => {
      const found = await Promise.all([ben, anna, applicant].map((who) => who.get(`/v1/lists/${path}`)));

      expect(found.map(({ groups }) => /eve|bunker|secret/.test(JSON.stringify(groups)))).toEqual([true, false, false]);
    },
  );

  test('give one who may read a single type that type, and the cases that name them', async () => {
    const vetted = await api.as('vetted', { roles: [], groups: ['vetted'] });
    await start('note', 'N-3', { people: { witness: ['vetted'] } });
    await settle();

    expect(await keysIn('cases', 'sort=businessKey', vetted)).toBe('N-3 S-1 S-2');
    expect(await keysIn('tasks', 'sort=businessKey', vetted)).toBe('S-1 S-2');
  });

  test('leave out the links to hidden cases', async () => {
    await start('note', 'N-4', { links: [...links, { relation: 'about', caseId: hidden.id }] });
    await settle();
    async function linksSeenBy(who) {
      const { items: cases } = await who.get('/v1/lists/cases?businessKey=N-4');
      const { items: tasks } = await who.get('/v1/lists/tasks?businessKey=N-4');
      return [cases[0], tasks[0].case].map(({ metadata }) => metadata.links.length);
    }

    expect([await linksSeenBy(ben), await linksSeenBy(anna)]).toEqual([
      [2, 2],
      [1, 1],
    ]);
  });

  test('put a task that names someone who may not work on it among those that are not theirs', async () => {
    expect(await keysIn('tasks', `${ordinary}&mine=true`, auditor)).toBe('');
    expect(await keysIn('tasks', `${ordinary}&mine=false`, auditor)).toBe('P-1 P-2 C-1 C-2');
  });

  test('give each the tasks that the exact list gives them', async () => {
    const own = await start('note', 'N-1', { people: { applicant: ['applicant'] } });
    await start('note', 'N-2', { people: { applicant: ['applicant'] } });
    await api.post(taskPath(own, 'read', 'assign'), { assignee: 'applicant' });
    await settle();
    const idsIn = async (who, path: string) => (await who.get(path)).items.map(({ id }) => id);

    expect(await keysIn('tasks', '', applicant)).toBe('N-1');
    for (const who of [anna, ben, applicant, auditor]) {
      expect(await idsIn(who, '/v1/lists/tasks')).toEqual(await idsIn(who, '/v1/tasks?kind=user'));
      expect(await idsIn(who, '/v1/lists/tasks?mine=true')).toEqual(await idsIn(who, '/v1/tasks?mine=true'));
    }
  });
});

describe('search', async () => {
  const titles = {
    de: 'Große Straße 5, Müller',
    dk: 'Søren Ærø',
    pl: 'Łódź',
    tr: 'İstanbul Işık',
    fr: 'Cafe\u0301 de l’Œuvre',
    gr: 'ΟΔΟΣ Αθηνάς',
    jp: '東京都の建築',
    ie: "O'Brien \\ Sons & Co",
    long: `${'𐐀'.repeat(200)} ${'\ufdfa'.repeat(90)}`,
  };
  for (const [key, title] of Object.entries(titles))
    await start('note', key, { title, labels: { [title.slice(0, 40)]: title } });
  await start('note', 'BP-2031-0042', { labels: { street: 'Quay' } });
  await start('note', 'BP-2031-0420');
  await settle();

  test.each([
    ['grosse STRASSE', 'de'],
    ['STRAẞE muller', 'de'],
    ['Mu\u0308l', 'de'],
    ['uller', ''],
    ['soren aero', 'dk'],
    ['lodz', 'pl'],
    ['istanbul isik', 'tr'],
    ['IŞIK', 'tr'],
    ['café oeuvre', 'fr'],
    ['οδος αθηνασ', 'gr'],
    ['建築', 'jp'],
    ['obrien', 'ie'],
    ["o'bri \\", 'ie'],
    ['𐐨'.repeat(90), 'long'],
    ['quay', 'BP-2031-0042'],
    ['bp-2031-004', 'BP-2031-0042'],
    ['BP20310420', 'BP-2031-0420'],
    ['2031-04', 'BP-2031-0420'],
    ['0042', 'BP-2031-0042'],
    ['BP-2031', 'BP-2031-0420 BP-2031-0042'],
    ['lodz | soren', ''],
    ['!lodz', 'pl'],
    ["sons & co:*') --", 'ie'],
    ['%', ''],
    ['#type=note', ''],
  ])('for "%s" finds "%s"', async (text, keys) => {
    expect(await keysIn('cases', `type=note&search=${encodeURIComponent(text)}`)).toBe(keys);
  });

  test.each(Object.entries(titles))('a label of any name and text can be asked for (%s)', async (key, title) => {
    const label = title.slice(0, 40);
    const query = new URLSearchParams({
      [`label.${label}`]: title,
      [`atLeast.${label}`]: title,
      sort: `label.${label}`,
    });

    expect(await keysIn('tasks', `${query}`)).toBe(key);
  });
});

describe('paging', () => {
  test.each(['createdAt', '-createdAt', 'label.amount', '-label.amount', 'dueAt'])(
    'by %s shows each task once, while others come and go',
    async (sort) => {
      const labelsOf = (index: number) => ({ sort, ...(index % 3 > 0 && { amount: `${index % 2}` }) });
      const begin = (index: number) => start('paged', `${index}`, { labels: labelsOf(index) });
      const lasting = await inParallel(9, 9, begin);
      await settle();
      let added = 0;

      const seen = await allPages(api, `/v1/lists/tasks?label.sort=${sort}&sort=${sort}&limit=3`, async ([first]) => {
        if (added === 2) return;
        await Promise.all([api.post(`/v1/tasks/${first.id}/complete`), begin(added++)]);
        await api.completed(first.caseId);
        await settle();
      });

      const ids = seen.map(({ caseId }) => caseId);
      expect(ids).toEqual([...new Set(ids)]);
      expect(ids).toEqual(expect.arrayContaining(lasting.map(({ id }) => id)));
    },
  );

  test('refuses a cursor that is spoilt or from another list', async () => {
    const { next } = await api.get(`/v1/lists/cases?${ordinary}&sort=createdAt&limit=1`);
    const foreign = '400 CURSOR_INVALID The cursor is from another list, filter or sort.';

    expect((await api.get(`/v1/lists/cases?cursor=${next}&limit=9&sort=createdAt&${ordinary}`)).items).toHaveLength(4);
    expect(await refusalOf(`cases?${ordinary}&sort=title&cursor=${next}`)).toBe(foreign);
    expect(await refusalOf(`cases?type=permit&sort=createdAt&cursor=${next}`)).toBe(foreign);
    expect(await refusalOf(`tasks?${ordinary}&sort=createdAt&cursor=${next}`)).toBe(foreign);
    for (const cursor of ['', 'x', next.slice(0, -4), bakery.id, btoa('null'), btoa('[1,{},3]')]) {
      expect(await refusalOf(`cases?cursor=${cursor}`)).toMatch(/^400 CURSOR_INVALID The cursor is not one/);
    }
  });
});

test.each([
  ['cases?lable.amount=1', 'may not have "lable.amount"'],
  ['cases?label.=1', 'may not have "label."'],
  ['cases?mine=true', 'may not have "mine"'],
  ['cases?sort=dueAt', 'query.sort must be one of createdAt, updatedAt, title, businessKey, label.NAME'],
  ['cases?status=open', 'must be one of "active"'],
  ['cases?createdFrom=yesterday', 'must be a time such as'],
  ['cases?search=%00', 'NUL'],
  [`cases?search=${'x'.repeat(201)}`, '200 characters'],
  [`cases?${'type=a&'.repeat(101)}`, '100 items'],
  ['cases?after=7', 'not the mark of a write'],
  ['tasks?priorityAtLeast=high', 'must be integer'],
  ['tasks/counts?by=dossier', 'query.by must be one of'],
])('%s is refused', async (path, cause) => {
  const refusal = await refusalOf(path);

  expect(refusal).toMatch(/^400 /);
  expect(refusal).toContain(cause);
});

describe('a caller sees its own write', () => {
  async function workAfter(path: string, body: object) {
    const { headers } = await anna.call('POST', path, body);
    const page = await anna.get(`/v1/lists/tasks?type=chain&after=${headers['caseline-write']}`, { prefer: 'wait=60' });
    expect(page.behind).toBe(false);
    return page.items;
  }

  test('whether it is applied at once, queued, or a message', async () => {
    const [first] = await workAfter('/v1/cases', { type: 'chain' });
    expect(first).toMatchObject({ elementId: 'first', holder: null });
    expect(await workAfter(`/v1/tasks/${first.id}/start`, {})).toMatchObject([{ holder: 'anna' }]);
    expect(await workAfter(`/v1/tasks/${first.id}/draft`, { dossier: {} })).toHaveLength(1);

    const [second] = await workAfter(`/v1/tasks/${first.id}/complete`, {});
    expect(second.elementId).toBe('second');
    expect(await workAfter(`/v1/tasks/${second.id}/complete`, {})).toEqual([]);
    expect(await workAfter('/v1/messages', { name: 'nobody waits' })).toEqual([]);
    expect(await workAfter('/v1/messages', { name: 'go', caseId: first.caseId })).toMatchObject([
      { elementId: 'third' },
    ]);
  });

  test('and a repeated request gets the same mark', async () => {
    const send = () => anna.call('POST', '/v1/cases', { type: 'repeated' }, { 'idempotency-key': 'once' });

    const [one, other] = [await send(), await send()];

    expect(other.headers['caseline-write']).toBe(one.headers['caseline-write']);
    expect(one.headers['caseline-write']).toContain(one.body.id);
  });

  test('or is told that the lists are behind, while its command has not been applied', async () => {
    const path = `/v1/lists/cases?businessKey=P-1&after=c.${bakery.id}&after=c.${bakery.id}.${newId()}`;

    expect(await anna.get(path, { prefer: 'wait=0' })).toMatchObject({ items: [{ id: bakery.id }], behind: true });
  });
});

test('lists that lack a table say that setup mends it', async () => {
  await store.lists.query('alter table caseline.listed_tasks rename to gone');
  onTestFinished(() => store.lists.query('alter table caseline.gone rename to listed_tasks'));

  const { status, body } = await api.call('GET', '/v1/lists/tasks');

  expect([status, body.fix]).toEqual([503, 'Have an operator run "caseline setup".']);
});
