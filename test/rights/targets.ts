import { randomUUID } from 'node:crypto';
import { keepDeadLetters, letterIdOf } from '../../store/dead-letters/letters.js';
import { decision, dmn, literal } from '../decisions/dmn-builder.js';
import { model, NON_INTERRUPTING } from '../engine/model-builder.js';
import { type Api, waiting } from '../support/api.js';
import { until } from '../support/until.js';

/** What a request is aimed at: the parts of its path, its query, its body, and what a list of it must show. */
interface Target {
  id?: string;
  other?: string;
  name?: string;
  query?: string;
  body?: unknown;
  /** Of the body, if that is not JSON. */
  type?: string;
  shows?: string;
}

/**
 * Makes real things for routes to act on, new ones each time. Each maker is given the one who is to act, for what must be
 * their own. Tasks are offered to `users`, who are everybody, so that rights alone decide.
 */
export async function targetsIn({ api, store }, callers: Record<string, Api>, users: string[]) {
  const review = model('permit').userTask('review', { 'camunda:candidateUsers': users.join() }).end();
  review.boundary('incomplete', 'review', { error: 'INCOMPLETE' });
  review.boundary('late', 'review', { duration: 'P1Y' });
  review.boundary('help', 'review', { escalation: 'HELP' }, NON_INTERRUPTING);
  review.eventSubprocess('notes', { message: 'note' }, () => {}, false);
  const instant = model('instant').element('businessRuleTask', 'decide', { 'camunda:decisionRef': 'levy' }).end();
  const others = [model('broken').serviceTask('fail'), instant, model('internal').serviceTask('idle')];
  others.push(model('fetched').serviceTask('outside').end());
  for (const each of [review, model('yearly').startsOn({ date: '2090-01-01T00:00Z' }).end(), ...others])
    await api.deploy(each);
  await api.post('/v1/deployments', dmn('camunda7', decision('levy', literal('1'))));
  await callers.another.start('permit');

  const ofApplicant = (more = {}) => ({ metadata: { people: { applicant: ['applicant'] }, ...more } });
  const permit = (more?: object) => api.run('permit', {}, ofApplicant(more));
  const broken = () => api.run('broken', {}, ofApplicant());
  const one = (id: string, query?: string) => ({ id, shows: id, query });

  async function task() {
    const { id, tasks } = await permit();
    return { ...one(tasks[0].id, `caseId=${id}`), caseId: id };
  }
  async function heldTask(actor: Api) {
    const target = await task();
    await actor.post(`/v1/tasks/${target.id}/start`);
    return target;
  }
  async function fetch() {
    const businessKey = randomUUID();
    const { id, tasks } = await api.run('fetched', {}, { businessKey, ...ofApplicant() });
    const topics = [{ topicName: 'outside', lockDuration: 600_000, businessKey }];
    return { id: tasks[0].id, caseId: id, shows: id, body: { workerId: 'w', maxTasks: 1, topics } };
  }
  async function fetched() {
    const { id, caseId, body } = await fetch();
    await api.post('/engine-rest/external-task/fetchAndLock', body);
    return { id, caseId, body: { workerId: 'w', lockDuration: 600_000, newDuration: 600_000, errorCode: 'NO' } };
  }
  async function listed() {
    const mark = randomUUID();
    const { id } = await permit({ labels: { mark } });
    const query = `label.mark=${mark}`;
    await until(async () => (await api.get(`/v1/lists/tasks?${query}`)).items.length > 0);
    return one(id, query);
  }
  async function message(ttl: number) {
    const correlationKey = randomUUID();
    const { messageId } = await api.post('/v1/messages', { name: 'note', correlationKey, ttl });
    return one(messageId, `correlationKey=${correlationKey}`);
  }
  async function letter() {
    const group = randomUUID();
    const record = { topic: 'orders', partition: 0, offset: '0', timestamp: 0, key: null, headers: {}, value: null };
    await keepDeadLetters(store, group, [{ record, code: 'UNDECODABLE', cause: 'It has no value.' }]);
    return { id: letterIdOf(group, record), shows: group, query: `group=${group}` };
  }

  return {
    nothing: async () => ({}),
    model: async () => ({ body: model(`m${randomUUID()}`).xml() }),
    async scenario() {
      const form = new FormData();
      form.append('file', new Blob([model('tried').end().xml()]), 'tried.bpmn');
      form.append('steps', '[{"start": "tried"}]');
      const encoded = new Response(form);
      return { type: encoded.headers.get('content-type'), body: await encoded.text() };
    },
    staffType: async () => ({ name: 'internal', shows: '"internal"' }),
    startTimer: async () => ({ shows: '"yearly"' }),
    taskType: async () => ({ name: 'idle' }),
    pause: async () => ({ shows: (await api.post('/v1/case-types/internal/pause')).name }),

    newCase: async () => ({ body: { type: 'permit' } }),
    case: async () => one((await permit()).id),
    async outdated() {
      const { id } = await permit();
      await api.post('/v1/deployments', `${review.xml()}<!-- ${id} -->`);
      return one(id);
    },
    endedCase: async () => one((await api.run('instant', {}, ofApplicant())).id),
    decided: async () => ({ id: (await api.run('instant', {}, ofApplicant())).id, other: 'levy', shows: '"levy"' }),
    listedCase: listed,
    counted: async () => ({ ...(await listed()), shows: '"total":1' }),
    async comment(actor: Api) {
      const { id } = await permit();
      return { id, other: (await actor.post(`/v1/cases/${id}/comments`, { text: 'Wrong case.' })).id };
    },
    async hold() {
      const { id } = await permit();
      return { id, other: (await api.post(`/v1/cases/${id}/holds`, { reason: 'Appeal' })).id };
    },
    async parked() {
      const { caseId } = await heldTask(api);
      const { parked } = await api.message({ id: caseId }, 'note');
      return { id: caseId, other: parked[0].id };
    },
    async heldUp() {
      const { caseId } = await heldTask(api);
      await api.message({ id: caseId }, 'note');
      return one(caseId, `caseId=${caseId}`);
    },
    async audited() {
      const { id } = await permit();
      await until(async () => (await api.get(`/v1/audit?caseId=${id}`)).items.length > 0);
      return one(id, `caseId=${id}&operation=startCase`);
    },

    task,
    heldTask,
    fetch: async () => ({ ...(await fetch()), id: undefined }),
    fetched,
    served: async () => ({ id: (await fetched()).caseId }),
    async oneOff() {
      const added = await api.post(`/v1/cases/${(await permit()).id}/tasks`, { name: 'Call', candidateUsers: users });
      return one(added.id);
    },
    failedTask: async () => one((await broken()).incidents[0].taskId),
    cause: async () => ({ query: `caseId=${(await broken()).id}`, shows: '"count":1' }),
    async incident() {
      const { id, incidents } = await broken();
      return one(incidents[0].id, `caseId=${id}`);
    },

    toCase: async () => ({ body: { name: 'note', caseId: (await permit()).id } }),
    toAll: async () => ({ body: { name: 'closing-time' } }),
    buffered: () => message(3600),
    unmatched: () => message(0),

    async newBatch(actor: Api) {
      const isWorker = actor === callers['case-worker'];
      const { id, caseId } = await task();
      return { body: isWorker ? { action: 'complete-tasks', ids: [id] } : { action: 'cancel-cases', ids: [caseId] } };
    },
    /** It stays running: its one item waits for a paused case. */
    async batch() {
      const { id, caseId } = await task();
      await api.post(`/v1/cases/${caseId}/pause`, {}, waiting);
      return one((await callers['case-worker'].post('/v1/batches', { action: 'complete-tasks', ids: [id] })).id);
    },

    letter,
    letters: async () => ({ body: { filter: { group: (await letter()).shows } }, shows: '"count":1' }),
    newKey: async () => ({ body: { user: 'newcomer' } }),
    key: async () => one((await api.post('/v1/api-keys', { user: 'leaver' })).id),
  } satisfies Record<string, (actor: Api) => Promise<Target>>;
}
