import Type from 'typebox';
import { taskNotFound } from '../../store/refusal.js';
import { FormView } from '../../store/shapes/models.js';
import { TaskKind, TaskStatus, TaskView, TaskWithData } from '../../store/shapes/tasks.js';
import { readTaskForm } from '../../store/views/forms.js';
import { listTasks, readTask } from '../../store/views/tasks.js';
import { Exactly, Id, Name, paging } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { IdInPath, idOf, PageOf, type Routes } from '../route-parts.js';

export const userTaskFilter = {
  caseId: Type.Optional(Id),
  type: Type.Optional(Name),
  elementId: Type.Optional(Name),
  assignee: Type.Optional(Name),
  candidateGroup: Type.Optional(Name),
};

const list = {
  operationId: 'listTasks',
  summary: 'List tasks, oldest first; without a status, those that still need work',
  querystring: Exactly({
    ...userTaskFilter,
    mine: Type.Optional(
      Type.Boolean({ description: 'Only the user tasks that are assigned or offered to the caller.' }),
    ),
    kind: Type.Optional(TaskKind),
    taskType: Type.Optional(Name),
    status: Type.Optional(TaskStatus),
    ...paging(Id),
  }),
  response: { 200: PageOf(TaskView), ...problems },
};

const read = {
  operationId: 'getTask',
  summary: 'Read a task with its data and draft',
  params: IdInPath,
  response: { 200: TaskWithData, ...problems },
};

const form = {
  operationId: 'getTaskForm',
  summary: "Read a user task's form, by which its data is judged",
  params: IdInPath,
  response: { 200: FormView, ...problems },
};

export const taskRoutes: Routes = async (app, { store }) => {
  const { db } = store;

  app.get('/v1/tasks/:id/form', { schema: form, config: needs('read', 'task') }, ({ access, params }) =>
    readTaskForm(store, access, idOf(params, taskNotFound)),
  );

  app.get('/v1/tasks', { schema: list, config: needs('read', 'list') }, ({ access, query }) =>
    listTasks(db, access, query),
  );

  app.get('/v1/tasks/:id', { schema: read, config: needs('read', 'task') }, ({ params }) =>
    readTask(db, idOf(params, taskNotFound)),
  );
};
