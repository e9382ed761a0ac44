import Type from 'typebox';
import { taskNotFound } from '../../store/refusal.js';
import { completeUserTask } from '../../store/tasks/user-tasks.js';
import { Dossier, TaskKind, TaskStatus, TaskView } from '../../store/views/shapes.js';
import { listTasks, readTask } from '../../store/views/tasks.js';
import { deskHeaders } from '../desk.js';
import { problems } from '../problems.js';
import { Accepted, Exactly, Id, IdInPath, idOf, Name, PageOf, paging, type Routes } from '../route-parts.js';

const list = {
  operationId: 'listTasks',
  summary: 'List tasks, oldest first; without a status, those that still need work',
  querystring: Exactly({
    caseId: Type.Optional(Id),
    type: Type.Optional(Name),
    elementId: Type.Optional(Name),
    kind: Type.Optional(TaskKind),
    taskType: Type.Optional(Name),
    status: Type.Optional(TaskStatus),
    ...paging(Id),
  }),
  response: { 200: PageOf(TaskView), ...problems },
};

const read = {
  operationId: 'getTask',
  summary: 'Read a task',
  params: IdInPath,
  response: { 200: TaskView, ...problems },
};

const complete = {
  operationId: 'completeTask',
  summary: 'Hand in a user task, and add its result to the dossier',
  headers: deskHeaders.both,
  params: IdInPath,
  body: Exactly({ dossier: Type.Optional(Dossier) }),
  response: { 202: Accepted, ...problems },
};

export const taskRoutes: Routes = async (app, { store, desk }) => {
  app.get('/v1/tasks', { schema: list }, ({ query }) => listTasks(store.db, query));

  app.get('/v1/tasks/:id', { schema: read }, ({ params }) => readTask(store.db, idOf(params, taskNotFound)));

  app.post('/v1/tasks/:id/complete', { schema: complete }, async (request, reply) => {
    const { actor, params, body } = request;
    const handIn = await completeUserTask(store, actor, idOf(params, taskNotFound), body.dossier ?? {});
    const receipt = await desk.perform(request, handIn);
    return (await desk.caseAtRest(reply.code(202), receipt)) ?? receipt;
  });
};
