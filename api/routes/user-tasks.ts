import type { FastifyRequest } from 'fastify';
import Type from 'typebox';
import { taskNotFound } from '../../store/refusal.js';
import { onCase, type Request } from '../../store/requests.js';
import { Dossier, Nullable } from '../../store/shapes/common.js';
import { TaskView, TaskWithData } from '../../store/shapes/tasks.js';
import { userTaskOf } from '../../store/tasks/access.js';
import { requestEscalation } from '../../store/tasks/escalations.js';
import {
  type AtTask,
  assignTask,
  delegateTask,
  handInTask,
  releaseTask,
  renewLease,
  rescheduleTask,
  saveDraft,
  startTask,
} from '../../store/tasks/user-tasks.js';
import { caseOfTask } from '../../store/views/tasks.js';
import { Name, StorableTime } from '../field-shapes.js';
import { needs } from '../needs.js';
import { changeSchema, commandSchema, idOf, type Routes } from '../route-parts.js';

const dossier = Type.Optional(Dossier);
const Time = Type.Optional(Nullable(StorableTime));

const start = changeSchema(
  'startTask',
  'Take a user task and lock its case; get the task with its data',
  { dossier },
  { 200: TaskWithData },
);
const renew = changeSchema(
  'renewTask',
  'Renew the lease on a started task; get the task with its data',
  {},
  { 200: TaskWithData },
);
const draft = changeSchema(
  'saveDraft',
  'Keep an unfinished form with a started task',
  { dossier: Dossier },
  { 200: TaskView },
);
const release = changeSchema(
  'releaseTask',
  'Give a started task back; a dossier is kept as its draft',
  { dossier },
  { 200: TaskView },
);
const assign = changeSchema(
  'assignTask',
  'Assign a task; null offers it to its candidates',
  { assignee: Nullable(Name) },
  { 200: TaskView },
);
const delegate = changeSchema(
  'delegateTask',
  'Have someone else do a task, and stay its owner',
  { assignee: Name },
  { 200: TaskView },
);
const reschedule = changeSchema(
  'rescheduleTask',
  'Move or clear the dates of a task',
  { dueAt: Time, followUpAt: Time },
  { 200: TaskView },
);
const complete = commandSchema('completeTask', 'Hand in a user task, and add its result to the dossier', { dossier });
const throwError = commandSchema('throwTaskError', 'End a user task with a BPMN error that the model catches', {
  code: Name,
  message: Type.Optional(Type.String({ maxLength: 2000 })),
  dossier,
});

const escalate = commandSchema(
  'escalateTask',
  'Raise an escalation from a user task, which stays open unless the model interrupts it',
  {
    code: Name,
    dossier,
  },
);

const toWork = needs('work', 'task');
const toAssign = needs('assign', 'task');

export const userTaskRoutes: Routes = async (app, { store: { db }, desk }) => {
  type Http = FastifyRequest<{ Params: { id: string } }>;
  async function atTask<Reply>({ params, caller }: Http, act: (at: AtTask) => Reply): Promise<Request<Reply>> {
    const taskId = idOf(params, taskNotFound);
    return onCase(await caseOfTask(db, taskId), (file) => act({ file, task: userTaskOf(file, taskId), caller }));
  }
  const perform = async <Reply>(request: Http, act: (at: AtTask) => Reply) =>
    desk.perform(request, await atTask(request, act));

  app.post('/v1/tasks/:id/start', { schema: start, config: toWork }, (request) =>
    perform(request, (at) => startTask(at, request.body.dossier)),
  );

  app.post('/v1/tasks/:id/renew', { schema: renew, config: toWork }, (request) => perform(request, renewLease));

  app.post('/v1/tasks/:id/draft', { schema: draft, config: toWork }, (request) =>
    perform(request, (at) => saveDraft(at, request.body.dossier)),
  );

  app.post('/v1/tasks/:id/release', { schema: release, config: toWork }, (request) =>
    perform(request, (at) => releaseTask(at, request.body.dossier)),
  );

  app.post('/v1/tasks/:id/assign', { schema: assign, config: toAssign }, (request) =>
    perform(request, (at) => assignTask(at, request.body.assignee)),
  );

  app.post('/v1/tasks/:id/delegate', { schema: delegate, config: toAssign }, (request) =>
    perform(request, (at) => delegateTask(at, request.body.assignee)),
  );

  app.post('/v1/tasks/:id/reschedule', { schema: reschedule, config: toAssign }, (request) => {
    const dates = Object.entries(request.body).map(([name, time]) => [name, time === null ? null : new Date(time)]);
    return perform(request, (at) => rescheduleTask(at, Object.fromEntries(dates)));
  });

  app.post('/v1/tasks/:id/complete', { schema: complete, config: toWork }, async (request, reply) => {
    const { dossier: variables = {} } = request.body;
    return desk.accept(reply, await atTask(request, (at) => handInTask(at, { variables })));
  });

  app.post('/v1/tasks/:id/throw-error', { schema: throwError, config: toWork }, async (request, reply) => {
    const { dossier: variables = {}, ...error } = request.body;
    return desk.accept(reply, await atTask(request, (at) => handInTask(at, { variables, error })));
  });

  app.post('/v1/tasks/:id/escalate', { schema: escalate, config: toWork }, async (request, reply) => {
    const { code, dossier: variables = {} } = request.body;
    return desk.accept(reply, await atTask(request, (at) => requestEscalation(at, code, variables)));
  });
};
