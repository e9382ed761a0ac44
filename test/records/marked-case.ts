import assert from 'node:assert/strict';
import { extensions, ioMapping, model, taskListener } from '../engine/model-builder.js';
import { type Api, taskAt, taskPath, waiting } from '../support/api.js';
import { until } from '../support/until.js';

/** Each is put wherever text of its sort can go. `data` goes with archiving, and the others with erasure. */
export const markersFor = (name: string) => ({
  data: `qzdata${name}`,
  record: `qzrecord${name}`,
  user: `qzuser${name}`,
});

/** The handlers that `runMarkedCase` needs, as one function of a task. */
export function actMarked({ elementId, dossier }) {
  if (elementId === 'supplied') throw new Error(`No luck with ${dossier.secret}`);
  return { scored: dossier.secret };
}

/** Takes a case to its end by way of every place where people, handlers and other systems can put text. */
export async function runMarkedCase(api: Api, name: string, topic: string) {
  const { data, record, user } = markersFor(name);
  const handled = { 'camunda:topic': topic };
  const naming = taskListener('create', { expression: '${task.setName(word)}' });
  const marked = model(`marked-${name}`)
    .serviceTask('score', { ...handled, 'caseline:log': 'Scored ${word}' })
    .inlineTask('supplied', handled)
    .receiveTask('by-key')
    .receiveTask('by-id')
    .catchEvent('news', { signal: `news-${name}` })
    .userTask('form', { 'camunda:candidateUsers': '${who}' }, extensions(naming))
    .userTask('bulk', { 'camunda:assignee': '${who}' })
    .throwEvent('tell', { signal: `told-${name}` }, {}, extensions(ioMapping({ told: '= secret' })))
    .userTask('left', { 'camunda:assignee': '${who}' });
  await api.deploy(marked);
  const person = await api.as(user, { roles: ['case-worker', 'operator'] });
  let keys = 0;
  const post = (path: string, body = {}) =>
    person.post(path, body, { ...waiting, 'idempotency-key': `${record}${keys++}` });

  const start = {
    type: marked.id,
    businessKey: record,
    dossier: { secret: data, [data]: 1, word: record, who: user },
    metadata: {
      title: record,
      labels: { [record]: record },
      people: { applicant: [user] },
      links: [{ relation: record, url: `https://example.org/${record}`, title: record }],
    },
  };
  let found = await post('/v1/cases', start);
  const { id } = found;
  await post(`/v1/tasks/${found.tasks[0].id}/supply`, { dossier: { given: data } });
  await post('/v1/messages', { name: 'by-key', correlationKey: record, id: record, payload: { byKey: data } });
  await post('/v1/messages', { name: 'by-id', caseId: id, payload: { byId: data } });
  await post('/v1/messages', { name: record, caseId: id, ttl: 3600, payload: { parked: data } });
  await post('/v1/signals', { name: `news-${name}`, correlationKey: record, payload: { news: record } });
  found = await api.caseWhen(id, (each) => taskAt(each, 'form'));
  await post(taskPath(found, 'form', 'start'), { dossier: { draft: data } });
  await post(taskPath(found, 'form', 'complete'), { dossier: { form: data } });
  await api.post('/v1/batches', { action: 'complete-tasks', filter: { caseId: id }, dossier: { bulk: data } });
  found = await api.caseWhen(id, (each) => taskAt(each, 'left'));
  await post(`/v1/cases/${id}/edit`, { dossier: { edited: data } });
  const patching = { 'if-match': '*', 'idempotency-key': record };
  assert.equal((await person.call('PATCH', `/v1/cases/${id}/dossier`, { patched: data }, patching)).status, 200);
  await post(`/v1/cases/${id}/people`, { add: { [record]: [user] } });
  await post(`/v1/cases/${id}/links`, { add: [{ relation: 'source', url: `https://example.org/?${record}` }] });
  await post(`/v1/cases/${id}/tasks`, {
    name: record,
    description: data,
    candidateUsers: [user],
    candidateGroups: [record],
  });
  await post(taskPath(found, 'left', 'start'));
  await post(taskPath(found, 'left', 'draft'), { dossier: { draft: data } });
  await post(`/v1/cases/${id}/comments`, { text: record });
  const hold = await post(`/v1/cases/${id}/holds`, { reason: record });
  await post(`/v1/cases/${id}/holds/${hold.id}/lift`);
  await post(`/v1/cases/${id}/cancel`);
  const { messageId } = await post('/v1/messages', {
    name: 'stray',
    correlationKey: record,
    payload: { word: record },
  });
  await post(`/v1/messages/${messageId}/discard`);
  await post('/v1/messages', { name: 'buffered', correlationKey: record, payload: { word: record } });
  await until(async () => (await api.get('/v1/batches')).items.every(({ status }) => status === 'completed'));
  return { id, repeatStart: () => person.call('POST', '/v1/cases', start, { 'idempotency-key': `${record}0` }) };
}
