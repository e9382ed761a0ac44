import Type from 'typebox';
import { startCase } from '../../store/cases/start-case.js';
import { Overload } from '../../store/overload.js';
import { caseNotFound } from '../../store/refusal.js';
import { asStartedBy } from '../../store/rights/applications.js';
import { CaseStatus, CaseSummary, CaseView } from '../../store/shapes/cases.js';
import { Dossier } from '../../store/shapes/common.js';
import { HistoryEntry } from '../../store/shapes/history.js';
import { Metadata } from '../../store/shapes/metadata.js';
import { listCases, readCase } from '../../store/views/cases.js';
import { readHistory } from '../../store/views/history.js';
import { deskHeaders } from '../desk.js';
import { Exactly, Id, Name, Position, paging, Version } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { IdInPath, idOf, PageOf, type Routes } from '../route-parts.js';
import { checkLinksInSight } from './metadata.js';

const start = {
  operationId: 'startCase',
  summary: 'Start a case on the latest version of its type',
  headers: deskHeaders.both,
  body: Exactly({
    type: Name,
    businessKey: Type.Optional(Type.Union([Name, Type.Null()])),
    dossier: Type.Optional(Dossier),
    metadata: Type.Optional(Metadata),
    priority: Type.Optional(Type.Enum(['normal', 'low'], { description: 'A low case runs in the bulk lane.' })),
  }),
  response: { 201: Type.Union([CaseSummary, CaseView]), ...problems },
};

const read = {
  operationId: 'getCase',
  summary: 'Read a case with its dossier, open tasks and incidents',
  headers: deskHeaders.wait,
  params: IdInPath,
  response: { 200: CaseView, ...problems },
};

export const caseFilter = {
  type: Type.Optional(Name),
  version: Type.Optional(Version),
  businessKey: Type.Optional(Name),
  linkedTo: Type.Optional(
    Type.String({ maxLength: 2000, description: "Cases with a link to this case's id, or this URL." }),
  ),
  relation: Type.Optional(Type.String({ maxLength: 100, description: 'Cases with a link of this relation.' })),
};

const list = {
  operationId: 'listCases',
  summary: 'List cases, newest first',
  querystring: Exactly({
    ...caseFilter,
    status: Type.Optional(CaseStatus),
    ...paging(Id),
  }),
  response: { 200: PageOf(CaseSummary), ...problems },
};

const history = {
  operationId: 'getHistory',
  summary: 'Read what happened to a case, oldest first',
  params: IdInPath,
  querystring: Exactly(paging(Position)),
  response: { 200: PageOf(HistoryEntry), ...problems },
};

export const caseRoutes: Routes = async (app, { store, desk }) => {
  const { db } = store;
  const overload = new Overload(store);

  app.post('/v1/cases', { schema: start, config: needs('start', 'case type') }, async (request, reply) => {
    const { priority, ...newCase } = request.body;
    const cause = { actor: request.caller.user, lane: priority === 'low' ? 'bulk' : 'normal' } as const;
    const starting = startCase(cause, asStartedBy(request.access, newCase));
    await checkLinksInSight(store, request, newCase.metadata?.links);
    const started = await desk.perform(request, await overload.guard(cause.lane, starting));
    request.written = { caseId: started.id };
    reply.code(201).header('location', `/v1/cases/${started.id}`);
    return (await desk.caseAtRest(reply, { caseId: started.id })) ?? started;
  });

  app.get('/v1/cases/:id', { schema: read, config: needs('read', 'case') }, async ({ params }, reply) => {
    const caseId = idOf(params, caseNotFound);
    return (await desk.caseAtRest(reply, { caseId })) ?? readCase(db, caseId);
  });

  app.get('/v1/cases', { schema: list, config: needs('read', 'list') }, ({ access, query }) =>
    listCases(db, access, query),
  );

  app.get('/v1/cases/:id/history', { schema: history, config: needs('inspect', 'case') }, ({ params, query }) =>
    readHistory(db, idOf(params, caseNotFound), query),
  );
};
