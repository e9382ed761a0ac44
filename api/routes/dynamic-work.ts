import Type from 'typebox';
import { caseNotFound, Refusal, taskNotFound } from '../../store/refusal.js';
import { onCase } from '../../store/requests.js';
import { PlanView } from '../../store/shapes/plan.js';
import { TaskView } from '../../store/shapes/tasks.js';
import { addOneOff, requestWithdrawal } from '../../store/tasks/one-offs.js';
import { readPlan } from '../../store/views/plan.js';
import { caseOfTask } from '../../store/views/tasks.js';
import { Name, Prose, StorableTime } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { changeSchema, commandSchema, IdInPath, idOf, type Routes } from '../route-parts.js';

const plan = {
  operationId: 'getPlan',
  summary: 'Read what can be done in a case, and what the rest waits for',
  params: IdInPath,
  response: { 200: PlanView, ...problems },
};

const Names = Type.Optional(Type.Array(Name, { maxItems: 100 }));

const add = changeSchema(
  'addTask',
  'Add a one-off user task to a case',
  {
    name: Prose(255),
    description: Type.Optional(Type.String({ maxLength: 4000 })),
    assignee: Type.Optional(Name),
    candidateUsers: Names,
    candidateGroups: Names,
    dueAt: Type.Optional(StorableTime),
    phase: Type.Optional(Type.String({ ...Name, description: 'The element id of an open phase.' })),
    phaseVisit: Type.Optional(Type.Integer({ minimum: 0, description: 'If that phase is open more than once.' })),
    required: Type.Optional(Type.Boolean({ description: 'It keeps its phase, or else the case, from closing.' })),
  },
  { 201: TaskView },
);

const withdraw = commandSchema('withdrawTask', 'Take back a one-off task that nobody has started', {});

export const dynamicWorkRoutes: Routes = async (app, { store, desk }) => {
  app.get('/v1/cases/:id/plan', { schema: plan, config: needs('read', 'case') }, ({ access, params }) =>
    readPlan(store, access, idOf(params, caseNotFound)),
  );

  app.post('/v1/cases/:id/tasks', { schema: add, config: needs('assign', 'case') }, async (request, reply) => {
    const { name, dueAt, phase, phaseVisit, required = false, ...offer } = request.body;
    if (phaseVisit !== undefined && phase === undefined) {
      throw new Refusal('REQUEST_INVALID', 'The body has a "phaseVisit", but no "phase".', 'Give both, or neither.');
    }
    const task = {
      name,
      spec: { kind: 'user', ...offer, ...(dueAt && { dueAt: Date.parse(dueAt) }) } as const,
      isRequired: required,
      ...(phase && { phase: { elementId: phase, visit: phaseVisit } }),
    };
    const caseId = idOf(request.params, caseNotFound);
    const added = await desk.perform(
      request,
      onCase(caseId, (file) => addOneOff(file, request.caller, task)),
    );
    reply.code(201).header('location', `/v1/tasks/${added.id}`);
    return added;
  });

  app.post(
    '/v1/tasks/:id/withdraw',
    { schema: withdraw, config: needs('assign', 'task') },
    async ({ params, caller }, reply) => {
      const taskId = idOf(params, taskNotFound);
      const caseId = await caseOfTask(store.db, taskId);
      return desk.accept(
        reply,
        onCase(caseId, (file) => requestWithdrawal(file, caller, taskId)),
      );
    },
  );
};
