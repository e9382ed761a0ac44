import Type from 'typebox';
import { retryIncident } from '../../store/cases/repairs.js';
import { incidentNotFound } from '../../store/refusal.js';
import { listIncidents, readIncident } from '../../store/views/incidents.js';
import { IncidentStatus, IncidentView } from '../../store/views/shapes.js';
import { deskHeaders } from '../desk.js';
import { problems } from '../problems.js';
import { Accepted, Exactly, Id, IdInPath, idOf, Name, PageOf, paging, type Routes } from '../route-parts.js';

const list = {
  operationId: 'listIncidents',
  summary: 'List incidents, oldest first; without a status, the open ones',
  querystring: Exactly({
    caseId: Type.Optional(Id),
    type: Type.Optional(Name),
    elementId: Type.Optional(Name),
    code: Type.Optional(Name),
    status: Type.Optional(IncidentStatus),
    ...paging(Id),
  }),
  response: { 200: PageOf(IncidentView), ...problems },
};

const read = {
  operationId: 'getIncident',
  summary: 'Read an incident',
  params: IdInPath,
  response: { 200: IncidentView, ...problems },
};

const retry = {
  operationId: 'retryIncident',
  summary: 'Run again what failed, from its last save point',
  headers: deskHeaders.both,
  params: IdInPath,
  body: Exactly({}),
  response: { 202: Accepted, ...problems },
};

export const incidentRoutes: Routes = async (app, { store, desk }) => {
  app.get('/v1/incidents', { schema: list }, ({ query }) => listIncidents(store.db, query));

  app.get('/v1/incidents/:id', { schema: read }, ({ params }) =>
    readIncident(store.db, idOf(params, incidentNotFound)),
  );

  app.post('/v1/incidents/:id/retry', { schema: retry }, async (request, reply) => {
    const repair = await retryIncident(store, request.actor, idOf(request.params, incidentNotFound));
    const receipt = await desk.perform(request, repair);
    return (await desk.caseAtRest(reply.code(202), receipt)) ?? receipt;
  });
};
