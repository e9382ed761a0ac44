import type { FastifyReply } from 'fastify';
import Type from 'typebox';
import type { Edit, Variables } from '../../engine/index.js';
import { type Repair, requestRepair } from '../../store/cases/repairs.js';
import { caseNotFound, incidentNotFound, taskNotFound } from '../../store/refusal.js';
import { Dossier } from '../../store/shapes/common.js';
import { readIncident } from '../../store/views/incidents.js';
import { caseOfTask } from '../../store/views/tasks.js';
import { needs } from '../needs.js';
import { commandSchema, IdInPath, idOf, type Routes } from '../route-parts.js';

const onWholeCase = {
  cancel: { type: 'CancelCase', summary: 'Cancel a case, whatever holds or blocks it' },
  unlock: { type: 'UnlockCase', summary: 'Take the lock from whatever holds it' },
  pause: { type: 'PauseCase', summary: 'Hold up all work on a case' },
  resume: { type: 'ResumeCase', summary: 'Let a paused case go on' },
} as const;

export const editing = {
  dossier: Type.Optional(Dossier),
  remove: Type.Optional(Type.Array(Type.String(), { maxItems: 1000, description: 'The fields to take out.' })),
};
export const editOf = ({ dossier = {}, remove }: { dossier?: Variables; remove?: string[] }): Edit => ({
  variables: dossier,
  removed: remove,
});

const edit = commandSchema('editDossier', 'Set or remove fields of the dossier, past the lock', editing);
const discard = {
  ...commandSchema('discardCommand', 'Drop a command that is parked, or kept in an incident', {}),
  params: Type.Object({ ...IdInPath.properties, commandId: Type.String() }),
};
const reopen = commandSchema('reopenTask', 'Take a task from whoever has it, and offer it afresh', {});
const supply = commandSchema('supplyResult', 'Give a task its result in place of its handler', {
  dossier: Type.Optional(Dossier),
});
const retry = commandSchema(
  'retryIncident',
  'Run again what failed, from its last save point. With data, that is corrected',
  editing,
);

/** What an operator can do to one case. Each is a command that passes the lock, and enters the history. */
export const repairRoutes: Routes = async (app, { store: { db }, desk }) => {
  const send = (reply: FastifyReply, caseId: string, repair: Repair) =>
    desk.accept(reply, requestRepair(reply.request.caller.user, caseId, repair));

  for (const [verb, { type, summary }] of Object.entries(onWholeCase)) {
    app.post(
      `/v1/cases/:id/${verb}`,
      { schema: commandSchema(`${verb}Case`, summary, {}), config: needs('repair', 'case') },
      ({ params }, reply) => send(reply, idOf(params, caseNotFound), { type }),
    );
  }

  app.post('/v1/cases/:id/edit', { schema: edit, config: needs('repair', 'case') }, ({ params, body }, reply) =>
    send(reply, idOf(params, caseNotFound), { type: 'EditDossier', ...editOf(body) }),
  );

  app.post(
    '/v1/cases/:id/commands/:commandId/discard',
    { schema: discard, config: needs('repair', 'case') },
    ({ params }, reply) =>
      send(reply, idOf(params, caseNotFound), { type: 'DiscardCommand', commandId: params.commandId.toLowerCase() }),
  );

  app.post('/v1/tasks/:id/reopen', { schema: reopen, config: needs('repair', 'task') }, async ({ params }, reply) => {
    const taskId = idOf(params, taskNotFound);
    return send(reply, await caseOfTask(db, taskId), { type: 'ReopenTask', taskId });
  });

  app.post(
    '/v1/tasks/:id/supply',
    { schema: supply, config: needs('repair', 'task') },
    async ({ params, body }, reply) => {
      const taskId = idOf(params, taskNotFound);
      return send(reply, await caseOfTask(db, taskId), { type: 'SupplyResult', taskId, variables: body.dossier ?? {} });
    },
  );

  app.post(
    '/v1/incidents/:id/retry',
    { schema: retry, config: needs('repair', 'incident') },
    async ({ params, body }, reply) => {
      const { id: incidentId, caseId } = await readIncident(db, idOf(params, incidentNotFound));
      const correction = body.dossier || body.remove ? editOf(body) : undefined;
      return send(reply, caseId, { type: 'RetryIncident', incidentId, correction });
    },
  );
};
