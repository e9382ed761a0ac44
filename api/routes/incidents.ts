import Type from 'typebox';
import { incidentNotFound } from '../../store/refusal.js';
import { IncidentCount, IncidentStatus, IncidentView, IncidentWithResult } from '../../store/shapes/incidents.js';
import { countIncidents, listIncidents, readIncident } from '../../store/views/incidents.js';
import { Exactly, Id, Name, paging } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { IdInPath, idOf, onlyPage, PageOf, type Routes } from '../route-parts.js';

export const incidentFilter = {
  caseId: Type.Optional(Id),
  type: Type.Optional(Name),
  elementId: Type.Optional(Name),
  code: Type.Optional(Name),
};

const list = {
  operationId: 'listIncidents',
  summary: 'List incidents, oldest first; without a status, the open ones',
  querystring: Exactly({
    ...incidentFilter,
    status: Type.Optional(IncidentStatus),
    ...paging(Id),
  }),
  response: { 200: PageOf(IncidentView), ...problems },
};

const count = {
  operationId: 'countIncidents',
  summary: 'Count the open incidents by case type, element and code: the 200 largest groups',
  querystring: Exactly(incidentFilter),
  response: { 200: PageOf(IncidentCount), ...problems },
};

const read = {
  operationId: 'getIncident',
  summary: "Read an incident, with the task's result if it keeps one",
  params: IdInPath,
  response: { 200: IncidentWithResult, ...problems },
};

export const incidentRoutes: Routes = async (app, { store }) => {
  app.get('/v1/incidents', { schema: list, config: needs('inspect', 'list') }, ({ access, query }) =>
    listIncidents(store.db, access.sight('inspect'), query),
  );

  app.get('/v1/incidents/counts', { schema: count, config: needs('inspect', 'list') }, async ({ access, query }) =>
    onlyPage(await countIncidents(store.db, access.sight('inspect'), query)),
  );

  app.get('/v1/incidents/:id', { schema: read, config: needs('inspect', 'incident') }, ({ params }) =>
    readIncident(store.db, idOf(params, incidentNotFound)),
  );
};
