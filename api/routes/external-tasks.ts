import type { FastifyPluginAsyncTypebox } from '@fastify/type-provider-typebox';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { TSchema } from 'typebox';
import { storableText } from '../../engine/storable.js';
import type { Fetch } from '../../store/external/fetches.js';
import { type Errand, extendLock, lockTask, unlockTask } from '../../store/external/locks.js';
import { reportFailure, reportResult, setVariables } from '../../store/external/reports.js';
import { caseNotFound, Refusal, taskNotFound } from '../../store/refusal.js';
import { answerRequests, type Request } from '../../store/requests.js';
import type { Store } from '../../store/store.js';
import { caseOfTask } from '../../store/views/tasks.js';
import { refuseOtherRoutes } from '../app.js';
import { Desk } from '../desk.js';
import { bodies, lenientValidator, type Topic } from '../external/bodies.js';
import { shownToWorker } from '../external/locked-tasks.js';
import { LongPolls } from '../external/long-polls.js';
import { searchOf } from '../external/searches.js';
import { readVariables } from '../external/typed-variables.js';
import { needs } from '../needs.js';
import { IdInPath, idOf } from '../route-parts.js';
import { signInWith } from '../sign-in.js';

const mostTasksAtOnce = 100;

/** Some workers ask for `Long.MAX_VALUE`, which is beyond the calendar. */
const withinCalendar = (ms: number): number => Math.min(ms, 100 * 365 * 86_400_000);

const cut = (text: string | undefined, maxLength: number) => text && storableText(text, maxLength);

/** Camunda describes these routes, so `/openapi.json` and the typed client leave them out. */
const onTask = <Body extends TSchema>(operationId: string, body: Body) => ({
  schema: { operationId, hide: true, params: IdInPath, body },
  config: needs('serve', 'task'),
});

/** Camunda 7's external-task API. Register it under `camundaRoot`. */
export const externalTaskRoutes: FastifyPluginAsyncTypebox<{ store: Store }> = async (app, { store }) => {
  const { db, policy } = store;
  const signIn = signInWith(db);
  const polls = new LongPolls(store);
  // Its own, so that a flood of results never stands between a person and a case.
  const desk = new Desk(store);

  app.setValidatorCompiler(lenientValidator);
  app.addHook('preClose', async () => polls.close());
  app.addHook('onSend', async (_, reply, payload) => {
    // With a charset after it, the JavaScript client does not take the answer for JSON.
    if (payload) reply.header('content-type', 'application/json');
    // The worker would poll on over this connection, and keep the process from ending.
    if (polls.isClosed) reply.header('connection', 'close');
  });
  refuseOtherRoutes(
    app,
    "Of Camunda's API, only the calls of a worker are served. GET /openapi.json lists Caseline's own.",
  );

  async function perform(reply: FastifyReply, work: Request<null>): Promise<FastifyReply> {
    await desk.perform(reply.request, work);
    return reply.code(204).send();
  }

  async function errandOf({ params, caller }: FastifyRequest, workerId: string): Promise<Errand> {
    const taskId = idOf(params as { id: string }, taskNotFound);
    return { taskId, caseId: await caseOfTask(db, taskId), worker: { id: workerId, user: caller.user } };
  }

  const fetching = { operationId: 'fetchExternalTasks', hide: true, body: bodies.fetchAndLock };
  app.post(
    '/external-task/fetchAndLock',
    { schema: fetching, config: needs('serve', 'nothing') },
    async (request, reply) => {
      const { body, caller, access, audit } = request;
      const { workerId, topics = [], asyncResponseTimeout = 0 } = body;
      const fetch: Fetch = {
        worker: { id: workerId, user: caller.user },
        search: searchOf(body, access.sight('serve'), db.namespace),
        maxTasks: Math.min(body.maxTasks, mostTasksAtOnce),
        lockMs: topics.map(({ lockDuration }) => withinCalendar(lockDuration)),
        signal: signalOfHangUp(reply),
        audit: (caseIds) => audit.recordOfChange({ items: caseIds.map((caseId) => ({ caseId })) }, 'changed'),
      };
      const tasks = await polls.fetch(fetch, asyncResponseTimeout, () => signIn(request));
      // A fetch that got nothing has shown and changed nothing, and idle workers would fill the log with those.
      audit.noteCommitted(null);
      if (fetch.signal.aborted && tasks.length > 0) {
        const unlocks = tasks.map(({ id, caseId }) => unlockTask(caller.user, { caseId, taskId: id }));
        await answerRequests(store, unlocks);
      }
      return tasks.map((task) => shownToWorker(task, topics[task.topic] as Topic, workerId, store));
    },
  );

  app.post('/external-task/:id/complete', onTask('completeExternalTask', bodies.complete), async (request, reply) => {
    const { body } = request;
    return perform(reply, reportResult(await errandOf(request, body.workerId), readVariables(body, policy)));
  });

  app.post('/external-task/:id/bpmnError', onTask('throwExternalError', bodies.bpmnError), async (request, reply) => {
    const { body } = request;
    const error = { code: body.errorCode, message: cut(body.errorMessage, 2000) };
    return perform(reply, reportResult(await errandOf(request, body.workerId), readVariables(body, policy), error));
  });

  app.post('/external-task/:id/failure', onTask('failExternalTask', bodies.failure), async (request, reply) => {
    const { body } = request;
    const failure = {
      errorMessage: cut(body.errorMessage, 2000),
      errorDetails: cut(body.errorDetails, 8000),
      retries: Math.min(body.retries ?? 0, 2 ** 31 - 1),
      retryTimeout: withinCalendar(body.retryTimeout ?? 0),
    };
    return perform(reply, reportFailure(await errandOf(request, body.workerId), readVariables(body, policy), failure));
  });

  app.post('/external-task/:id/lock', onTask('lockExternalTask', bodies.lock), async (request, reply) => {
    const { workerId, lockDuration } = request.body;
    return perform(reply, lockTask(await errandOf(request, workerId), withinCalendar(lockDuration)));
  });

  app.post('/external-task/:id/extendLock', onTask('extendExternalLock', bodies.extendLock), async (request, reply) => {
    const { workerId, newDuration } = request.body;
    return perform(reply, extendLock(await errandOf(request, workerId), withinCalendar(newDuration)));
  });

  app.post(
    '/external-task/:id/unlock',
    onTask('unlockExternalTask', bodies.unlock),
    async ({ params, caller }, reply) => {
      const taskId = idOf(params, taskNotFound);
      return perform(reply, unlockTask(caller.user, { taskId, caseId: await caseOfTask(db, taskId) }));
    },
  );

  const setting = { operationId: 'setExternalVariables', hide: true, params: IdInPath, body: bodies.setVariables };
  app.post('/process-instance/:id/variables', { schema: setting, config: needs('serve', 'case') }, (request, reply) => {
    const { workerId, modifications, deletions = [] } = request.body;
    if (deletions.length > 0) {
      throw new Refusal('REQUEST_INVALID', 'A worker cannot ask for "deletions".', 'Set the variables to null.');
    }
    const [caseId, worker] = [idOf(request.params, caseNotFound), { id: workerId, user: request.caller.user }];
    return perform(reply, setVariables(caseId, worker, readVariables({ variables: modifications }, policy)));
  });
};

function signalOfHangUp({ raw }: FastifyReply): AbortSignal {
  const hangUp = new AbortController();
  if (raw.destroyed) hangUp.abort();
  else raw.once('close', () => hangUp.abort());
  return hangUp.signal;
}
