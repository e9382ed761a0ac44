import { afterAll, describe, expect, test } from 'vitest';
import { newId } from '../../store/ids.js';
import { applyInbound } from '../../store/inbound/apply-inbound.js';
import { extensions, ioMapping, model } from '../engine/model-builder.js';
import { taskPath, waiting } from '../support/api.js';
import { startVerified } from '../support/verified.js';
import { checked, deployChecked, deriving, label, link, patch, people, readDossier, schema, upload } from './models.js';

let payments = 0;
const { api, store, stop } = await startVerified({
  rights: { agency: { start: { roles: ['outsider'] } } },
  tasks: { pay: () => ({ amount: 'secret', note: `receipt ${++payments}` }), rate: () => ({ amount: 'secret' }) },
});
afterAll(stop);
await deployChecked(api, checked('claim').userTask('review').end());
await api.deploy(model('plain').userTask('review').end());

const refusal = (status: number, code: string, more = {}) => ({ status, body: { code, ...more } });
const misfit = (path: string) =>
  refusal(422, 'DOSSIER_INVALID', { violations: [{ path }], fix: expect.stringMatching(/^Correct those fields, or/) });
const retry = ({ incidents }, body = {}) => api.post(`/v1/incidents/${incidents[0].id}/retry`, body, waiting);
const read = ({ id }) => api.get(`/v1/cases/${id}`);

describe('a deployment', () => {
  test('makes a new version of a changed schema, and a case stays on its own', async () => {
    const builder = checked('versioned').userTask('review').end();
    await deployChecked(api, builder);
    const old = await api.run('versioned', { amount: 1 });
    const stricter = { ...schema, required: ['amount', 'note'] };

    expect((await deployChecked(api, builder)).status).toBe(200);
    expect((await deployChecked(api, builder, stricter)).body.caseTypes).toMatchObject([{ version: 2 }]);

    expect(await api.call('POST', '/v1/cases', { type: 'versioned', dossier: { amount: 1 } })).toMatchObject(
      misfit('/note'),
    );
    expect((await api.complete(old, 'review', { amount: 2 })).status).toBe('completed');
    expect(await api.get('/v1/case-types/versioned')).toMatchObject({ version: 2, dossierSchema: stricter });
    expect(await api.get('/v1/case-types/versioned?version=1')).toMatchObject({ version: 1, dossierSchema: schema });
    expect((await api.call('GET', '/v1/case-types/versioned?version=3')).status).toBe(404);
    expect((await api.get('/v1/case-types/plain')).dossierSchema).toBeNull();
  });

  test('gives each process the file beside its model, and warns of one that none names', async () => {
    const naming = (id: string, file: string) => model(id, { 'caseline:dossierSchema': file }).end().xml();
    const second = /<process.*<\/process>/s.exec(model('two', { 'caseline:dossierSchema': '../b/s.json' }).xml())[0];
    const both = naming('one', 's.json').replace('</process>', `$&${second.replace('"start"', '"start2"')}`);
    const files = { 'a/m.bpmn': both, 'a/s.json': '{"title":"a"}', 'b/s.json': '{"title":"b"}', 'c/s.json': '{}' };

    expect((await upload(api, files)).body.warnings).toContainEqual(expect.objectContaining({ file: 'c/s.json' }));
    await upload(api, { 'm.bpmn': naming('flat', 'schemas/s.json'), 's.json': '{"title":"c"}' });

    const titleOf = async (type: string) => (await api.get(`/v1/case-types/${type}`)).dossierSchema.title;
    expect(await Promise.all(['one', 'two', 'flat'].map(titleOf))).toEqual(['a', 'b', 'c']);
  });

  test('is refused without its schema, or with a bad one', async () => {
    const failing = (code: string) => refusal(422, 'MODEL_INVALID', { errors: [{ elementId: 'bad', code }] });

    expect(await api.call('POST', '/v1/deployments', checked('bad').end().xml())).toMatchObject(
      failing('RESOURCE_MISSING'),
    );
    expect(await deployChecked(api, checked('bad').end(), { required: 'a' })).toMatchObject(failing('SCHEMA_INVALID'));
  });
});

describe('data that breaks the schema', () => {
  test('is refused at once where someone waits, with its path and without its value', async () => {
    const claim = await api.run('claim', { amount: 1 });
    const dossier = { amount: 1, lines: [{ cents: 'secret' }] };

    const replies = [
      await api.call('POST', '/v1/cases', { type: 'claim', dossier }),
      await api.call('POST', taskPath(claim, 'review', 'complete'), { dossier }),
      await api.call('POST', taskPath(claim, 'review', 'supply'), { dossier }),
      await api.call('POST', `/v1/cases/${claim.id}/edit`, { dossier }),
      await patch(api, claim, dossier),
    ];

    expect(replies).toMatchObject(Array(5).fill(misfit('/lines/0/cents')));
    expect(JSON.stringify(replies)).not.toContain('secret');
    expect(await read(claim)).toEqual(claim);
  });

  test("in a handler's result is kept in an incident, and corrected without calling the handler again", async () => {
    await deployChecked(api, checked('paid').serviceTask('pay').end());
    const stuck = await api.run('paid', { amount: 1 });
    expect(stuck).toMatchObject({ dossier: { amount: 1 }, incidents: [{ elementId: 'pay', code: 'DOSSIER_INVALID' }] });
    expect(JSON.stringify(stuck)).not.toContain('secret');
    expect((await api.get(`/v1/incidents/${stuck.incidents[0].id}`)).result).toEqual({
      amount: 'secret',
      note: 'receipt 1',
    });

    const mended = await retry(await retry(stuck), { dossier: { amount: 2 } });

    expect(mended).toMatchObject({ status: 'completed', dossier: { amount: 2, note: 'receipt 1' }, incidents: [] });
    expect(await api.story(stuck, /Corrected/)).toEqual(['DataCorrected admin']);
  });

  test("in an inline handler's result is corrected as its stretch runs again", async () => {
    await deployChecked(api, checked('rated').inlineTask('rate').end());
    const stuck = await api.run('rated', { amount: 1 });
    expect(stuck.incidents).toMatchObject([{ elementId: 'rate', code: 'DOSSIER_INVALID' }]);

    expect(await retry(stuck, { dossier: { amount: 2 } })).toMatchObject({
      status: 'completed',
      dossier: { amount: 2 },
    });
  });

  test('in a message is kept in an incident, and the rest of its payload arrives', async () => {
    await deployChecked(api, checked('told').receiveTask('news').end());
    const stuck = await api.message(await api.run('told', { amount: 1 }), 'news', { note: 'kept', stray: 1 });
    expect(stuck.incidents).toMatchObject([{ elementId: 'news', message: expect.stringContaining('/stray') }]);

    const mended = await retry(stuck, { remove: ['stray'] });

    expect([mended.status, mended.dossier]).toEqual(['completed', { amount: 1, note: 'kept' }]);
  });

  test('in a message that starts a case leaves that case in an incident before its first step', async () => {
    await deployChecked(api, checked('opened').startsOn({ message: 'open' }).userTask('review'));
    const stuck = await api.post('/v1/messages', { name: 'open', payload: { note: 'kept' } }, waiting);
    expect(stuck).toMatchObject({ tasks: [], incidents: [{ code: 'DOSSIER_INVALID' }] });

    await api.post(`/v1/cases/${stuck.id}/edit`, { dossier: { amount: 1 } }, waiting);

    expect(await retry(stuck)).toMatchObject({
      dossier: { amount: 1, note: 'kept' },
      tasks: [{ elementId: 'review' }],
    });
  });

  test.each([
    ['a signal', checked('alerted').catchEvent('news', { signal: 'alert' }).end()],
    [
      "a called process's result",
      checked('calling')
        .call('news', 'spoiling', extensions(ioMapping({}, { amount: '=total' })))
        .end(),
    ],
  ])('in %s is an incident, and stays one under a correction that breaks it too', async (_, builder) => {
    await api.deploy(model('spoiling').expression('spoil', 'secret', 'total').end());
    const [{ type }] = (await deployChecked(api, builder)).body.caseTypes;
    const { id } = await api.run(type, { amount: 1 });
    await api.post('/v1/signals', { name: 'alert', payload: { amount: 'secret' } });

    const stuck = await retry(await api.caseWhen(id, ({ incidents }) => incidents[0]), { dossier: { amount: -1 } });

    expect(stuck).toMatchObject({
      dossier: { amount: 1 },
      incidents: [{ elementId: 'news', code: 'DOSSIER_INVALID' }],
    });
    expect((await retry(stuck, { dossier: { amount: 2 } })).status).toBe('completed');
  });

  test('in an inbound start sets that record aside, and no other', async () => {
    const arrivals = [{}, { amount: 1 }].map((payload) => ({
      id: newId(),
      timestamp: Date.now(),
      intent: { kind: 'start', name: 'claim', correlationKey: 'inbound', payload },
    }));

    const refused = await applyInbound(store, { binding: 'inbound', hours: 1 }, arrivals);

    expect([...refused]).toMatchObject([[arrivals[0], { fault: expect.stringContaining('/amount is required') }]]);
    expect((await api.get('/v1/cases?businessKey=inbound')).items).toHaveLength(1);
  });
});

describe('a patch', () => {
  test('merges, where null removes, and moves the tag exactly when the dossier changes', async () => {
    const claim = await api.run('plain', { a: { long: 1, c: 2 }, list: [1], gone: 1 });
    const before = (await readDossier(api, claim)).headers.etag;
    await api.post(taskPath(claim, 'review', 'assign'), { assignee: 'ana' });
    expect((await patch(api, claim, { a: { c: 2 }, absent: null }, before)).headers.etag).toBe(before);

    const { body, headers } = await patch(
      api,
      claim,
      { a: { c: null, b: { d: null } }, list: [null], gone: null },
      before,
    );

    expect(body).toEqual({ a: { long: 1, b: {} }, list: [null] });
    expect(await readDossier(api, claim)).toMatchObject({ body, headers: { etag: headers.etag } });
    expect(await patch(api, claim, { late: 1 }, before)).toMatchObject(refusal(412, 'PRECONDITION_FAILED'));
    expect(await patch(api, claim, { late: 1 }, '')).toMatchObject(refusal(428, 'PRECONDITION_REQUIRED'));
    expect((await patch(api, claim, {}, `${before}, W/${headers.etag}`)).status).toBe(200);
    expect(await api.story(claim, /Edited/)).toEqual(['DossierEdited admin']);
  });

  test('that is a JSON Patch under another media type is told the right one', async () => {
    const operations = [{ op: 'add', path: '/a', value: 1 }];
    const { body } = await patch(api, await api.run('plain'), operations, '*', { 'content-type': 'application/json' });

    expect(body).toMatchObject({
      code: 'REQUEST_INVALID',
      fix: expect.stringContaining('application/json-patch+json'),
    });
  });

  test('that is repeated under its key gets the first answer, though its tag is stale by then', async () => {
    const claim = await api.run('plain');
    const { etag } = (await readDossier(api, claim)).headers;
    const send = () => patch(api, claim, { a: 1 }, etag, { 'idempotency-key': 'once' });

    const { body, headers } = await send();

    expect(await send()).toMatchObject({ status: 200, body, headers: { etag: headers.etag } });
  });

  test('as a JSON Patch can set null and work on lists', async () => {
    const claim = await api.run('plain', { a: 1, 'b/c': [1, 3], d: { e: 1 } });

    const { body } = await patch(api, claim, [
      { op: 'test', path: '/d', value: { e: 1 } },
      { op: 'replace', path: '/a', value: null },
      { op: 'add', path: '/b~1c/1', value: 2 },
      { op: 'copy', from: '/d', path: '/b~1c/-' },
      { op: 'move', from: '/d/e', path: '/constructor' },
      { op: 'remove', path: '/b~1c/0' },
      { op: 'replace', path: '/b~1c/1', value: 4 },
    ]);

    expect(body).toEqual({ a: null, 'b/c': [2, 4, { e: 1 }], d: {}, constructor: 1 });
  });

  test.each([
    [
      [
        { op: 'add', path: '/z', value: 1 },
        { op: 'test', path: '/a', value: 1 },
      ],
      409,
    ],
    [[{ op: 'replace', path: '/toString', value: 1 }], 409],
    [[{ op: 'add', path: '/constructor/x', value: 1 }], 409],
    [[{ op: 'add', path: '/__proto__/x', value: 1 }], 409],
    [[{ op: 'add', path: '/list/5', value: 1 }], 409],
    [[{ op: 'add', path: '/list/4294967296', value: 1 }], 409],
    [[{ op: 'add', path: '/list/', value: 1 }], 409],
    [[{ op: 'add', path: '/__proto__', value: {} }], 409],
    [[{ op: 'copy', from: '/list/length', path: '/b' }], 409],
    [[{ op: 'add', path: '/a/x', value: 1 }], 409],
    [[{ op: 'move', from: '/list', path: '/list/0' }], 409],
    [[{ op: 'remove', path: '' }], 409],
    [Array(30).fill({ op: 'copy', from: '/list', path: '/list/-' }), 409],
    [[{ op: 'add', path: '/a' }], 400],
    [[{ op: 'add', path: 'a', value: 1 }], 400],
    ['{"__proto__": {"a": 1}}', 400],
    ['[]', 400],
    [{ 'a\0': 1 }, 400],
    [{ a: 'x'.repeat(600_000) }, 413],
  ])('number %# is refused as a whole', async (body, status) => {
    const claim = await api.run('plain', { a: 'secret', list: [1] });

    const reply = await patch(api, claim, body);

    expect(reply.status).toBe(status);
    expect(JSON.stringify(reply.body)).not.toContain('secret');
    expect((await read(claim)).dossier).toEqual(claim.dossier);
  });

  test("is refused while the case is locked, paused or ended, and an operator's edit passes the lock", async () => {
    const claim = await api.run('plain', { a: 1 });
    const ana = await api.as('ana');
    await ana.post(taskPath(claim, 'review', 'start'));
    expect(await patch(api, claim, { b: 1 })).toMatchObject(refusal(409, 'CASE_LOCKED', { holder: 'ana' }));
    expect((await api.post(`/v1/cases/${claim.id}/edit`, { remove: ['a'] }, waiting)).dossier).toEqual({});
    await ana.post(taskPath(claim, 'review', 'release'));

    await api.post(`/v1/cases/${claim.id}/pause`, {}, waiting);
    expect(await patch(api, claim, { b: 1 })).toMatchObject(refusal(409, 'CASE_PAUSED'));
    await api.post(`/v1/cases/${claim.id}/cancel`, {}, waiting);
    expect(await patch(api, claim, { b: 1 })).toMatchObject(refusal(409, 'CASE_NOT_ACTIVE'));
  });

  test('triggers conditional events, and stays when what follows fails', async () => {
    const builder = model('watched').userTask('review').boundary('hurry', 'review', { condition: '${urgent}' });
    await api.deploy(builder.expression('fails', '${missing}').end());
    const claim = await api.run('watched');

    const { body: stuck } = await patch(api, claim, { urgent: true }, '*', waiting);

    expect(stuck).toMatchObject({ dossier: { urgent: true }, tasks: [], incidents: [{ elementId: 'fails' }] });
    const incidentId = stuck.incidents[0].id;
    expect(await patch(api, claim, { missing: 1 })).toMatchObject(refusal(409, 'CASE_HAS_INCIDENT', { incidentId }));
    expect((await retry(stuck, { dossier: { missing: 1 } })).status).toBe('completed');
  });
});

describe('metadata', async () => {
  const rules = [label('amount', '=amount'), people('applicant', '=owner'), link('parent', { caseId: '=parent' })];
  await api.deploy(
    deriving('derived', { title: 'Of ${owner}' }, ...rules)
      .userTask('review')
      .end(),
  );
  const change = ({ id }, what: string, body: object) => api.call('POST', `/v1/cases/${id}/${what}`, body);

  test('is derived with each change, beside what callers gave, and decides who sees the case', async () => {
    const metadata = { labels: { desk: 'north' }, people: { handler: ['bo'] } };
    const started = await api.start('derived', { owner: 'cy', amount: 5 }, { metadata });
    const cy = await api.as('cy', { roles: [] });
    expect(started.metadata).toEqual({
      title: 'Of cy',
      labels: { desk: 'north', amount: '5' },
      people: { handler: ['bo'], applicant: ['cy'] },
    });
    expect((await readDossier(cy, started)).status).toBe(200);

    await patch(api, started, { owner: null, amount: 6 });

    expect((await read(started)).metadata).toEqual({ ...metadata, labels: { desk: 'north', amount: '6' } });
    expect((await readDossier(cy, started)).status).toBe(404);
    const ended = await api.complete(await read(started), 'review', { amount: 7 });
    expect(ended.metadata.labels.amount).toBe('7');

    await api.post(`/v1/cases/${ended.id}/archive`);
    expect((await api.caseWhen(ended.id, ({ archivedAt }) => archivedAt)).metadata).toEqual(ended.metadata);
    expect(await readDossier(api, ended)).toMatchObject(refusal(410, 'CASE_ARCHIVED'));
  });

  test('that the model derives cannot be given', async () => {
    const claim = await api.run('derived');

    expect([
      await api.call('POST', '/v1/cases', { type: 'derived', metadata: { title: 'Mine' } }),
      await api.call('POST', '/v1/cases', { type: 'derived', metadata: { labels: { amount: '1' } } }),
      await change(claim, 'relabel', { title: null }),
      await change(claim, 'relabel', { labels: { amount: null } }),
      await change(claim, 'people', { remove: { applicant: ['cy'] } }),
      await change(claim, 'links', { add: [{ relation: 'parent', caseId: claim.id }] }),
    ]).toMatchObject(Array(6).fill(refusal(422, 'METADATA_DERIVED')));
  });

  test('leaves out what cannot be derived, with one incident that holds nothing up and resolves itself', async () => {
    const claim = await api.run('derived', { parent: 'none' });
    expect([claim.metadata, claim.incidents]).toMatchObject([{}, [{ code: 'METADATA_FAILED' }]]);
    expect(await api.verdict(`/v1/incidents/${claim.incidents[0].id}/retry`, { dossier: {} })).toBe(
      '400 REQUEST_INVALID',
    );
    await patch(api, claim, { amount: 1 });
    expect(await read(claim)).toEqual(
      expect.objectContaining({ metadata: { labels: { amount: '1' } }, incidents: claim.incidents }),
    );

    const parent = await api.start('plain');
    await patch(api, claim, { parent: parent.id });

    expect(await read(claim)).toMatchObject({ metadata: { links: [{ caseId: parent.id }] }, incidents: [] });
  });

  test('that fails keeps no case that has ended from being archived', async () => {
    const cancelled = await api.post(`/v1/cases/${(await api.run('derived', { parent: 1 })).id}/cancel`, {}, waiting);
    const completed = await api.complete(await api.run('derived'), 'review', { parent: 1 });

    for (const ended of [cancelled, completed]) {
      expect(await api.story(ended, /Incident/)).toEqual([
        expect.stringMatching(/Raised/),
        expect.stringMatching(/Resolved/),
      ]);
      await api.post(`/v1/cases/${ended.id}/archive`);
      await api.caseWhen(ended.id, ({ archivedAt }) => archivedAt);
    }
  });

  test('has the title and labels that callers gave changed one by one', async () => {
    const claim = await api.run('plain', {}, { metadata: { title: 'Shde', labels: { desk: 'north', kept: '1' } } });
    const relabel = async (body: object) => (await change(claim, 'relabel', body)).body;

    expect(await relabel({ title: 'Shed' })).toEqual({ title: 'Shed', labels: { desk: 'north', kept: '1' } });
    expect(await relabel({ labels: { desk: null, new: '' } })).toEqual({
      title: 'Shed',
      labels: { kept: '1', new: '' },
    });
    await relabel({ title: null });
    await relabel({ title: null, labels: { desk: null } });

    expect((await read(claim)).metadata).toEqual({ labels: { kept: '1', new: '' } });
    expect(await api.story(claim, /Relabelled/)).toEqual(Array(3).fill('CaseRelabelled admin'));
  });

  test('has people added and removed past the lock, each change as one step', async () => {
    const claim = await api.run('plain', {}, { metadata: { people: { handler: ['ana'], witness: ['cy'] } } });
    await api.post(taskPath(claim, 'review', 'start'));
    const body = { add: { handler: ['bo', 'ana'], constructor: ['di'] }, remove: { witness: ['cy'] } };

    await change(claim, 'people', body);
    await change(claim, 'people', body);

    expect((await read(claim)).metadata).toEqual({ people: { handler: ['ana', 'bo'], constructor: ['di'] } });
    expect(await api.story(claim, /People/)).toEqual(['PeopleChanged admin']);
    const crowd = Array.from({ length: 99 }, (_, index) => `user ${index}`);
    expect(await change(claim, 'people', { add: { handler: crowd } })).toMatchObject(refusal(413, 'DATA_TOO_LARGE'));
  });

  test('has links that can be followed from the other end, also on a case that has ended', async () => {
    const permit = await api.start('plain');
    const appeal = await api.complete(await api.run('plain'), 'review');
    const links = [
      { relation: 'appeals', caseId: permit.id },
      { relation: 'letter', url: 'https://files.example/7', title: 'Letter' },
    ];
    const linking = async (query: object) =>
      (await api.get(`/v1/cases?${new URLSearchParams(query)}`)).items.map(({ id }) => id);

    expect((await change(appeal, 'links', { add: links })).body).toEqual({ links });

    expect(await linking({ linkedTo: permit.id, relation: 'appeals' })).toEqual([appeal.id]);
    expect(await linking({ linkedTo: permit.id, relation: 'letter' })).toEqual([]);
    expect(await linking({ linkedTo: links[1].url })).toEqual([appeal.id]);
    await change(appeal, 'links', { remove: [links[0]] });
    expect(await linking({ linkedTo: permit.id })).toEqual([]);
  });

  test.each([
    [{ caseId: newId() }, 422],
    [{ url: 'javascript:void(0)' }, 400],
    [{ url: '//files.example' }, 400],
    [{ caseId: newId(), url: 'https://files.example' }, 400],
    [{}, 400],
  ])('refuses link %#, at the start too', async (end, status) => {
    const links = [{ relation: 'see', ...end }];

    expect((await change(await api.start('plain'), 'links', { add: links })).status).toBe(status);
    expect((await api.call('POST', '/v1/cases', { type: 'plain', metadata: { links } })).status).toBe(status);
  });
});

describe("an outsider's data", async () => {
  const rules = [people('applicant', '=owner'), people('agent', '=agent'), people('supervisor', 'bo')];
  const forOwner = { 'camunda:assignee': '${owner}' };
  const builder = deriving('agency', {}, ...rules).userTask('explain', forOwner);
  builder.userTask('appoint', forOwner, extensions(ioMapping({}, { agent: '=agent' }))).userTask('review');
  await api.deploy(builder.boundary('up', 'explain', { escalation: 'up' }).end());
  const ann = await api.as('ann', { roles: [] });

  test('cannot give the case to others, or take it from them', async () => {
    const claim = await ann.run('agency', { owner: 'ann' });
    const send = (verb: string, body: object) => ann.verdict(taskPath(claim, 'explain', verb), body);

    expect([
      await ann.verdict('/v1/cases', { type: 'agency', dossier: { owner: 'ann', agent: 'cy' } }),
      await send('complete', { dossier: { agent: 'cy' } }),
      await send('complete', { dossier: { owner: 'cy' } }),
      await send('complete', { dossier: { owner: { no: 'user' } } }),
      await send('escalate', { code: 'up', dossier: { owner: null } }),
    ]).toEqual(Array(5).fill('403 NOT_ALLOWED'));
  });

  test("names someone through a mapping, and the staff's directly", async () => {
    const explained = await ann.complete(await ann.run('agency', { owner: 'ann' }), 'explain', { owner: 'ann', a: 1 });

    const claim = await ann.complete(explained, 'appoint', { agent: 'cy', owner: 'cy' });

    expect(claim.metadata.people).toEqual({ applicant: ['ann'], agent: ['cy'], supervisor: ['bo'] });
    expect((await api.complete(await read(claim), 'review', { agent: 'di' })).metadata.people.agent).toEqual(['di']);
  });
});
