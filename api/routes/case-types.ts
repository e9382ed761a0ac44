import Type, { type TSchema } from 'typebox';
import { CaseTypeView, CaseTypeWithSchema } from '../../store/shapes/case-types.js';
import { FilesView, FormView, StatisticsView } from '../../store/shapes/models.js';
import { findCaseType, listCaseTypes, readCaseType, readModelFiles } from '../../store/views/case-types.js';
import { startFormOf } from '../../store/views/forms.js';
import { readStatistics } from '../../store/views/statistics.js';
import { Exactly, Name, paging, Version } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { PageOf, type Routes } from '../route-parts.js';

const list = {
  operationId: 'listCaseTypes',
  summary: 'List the latest version of each case type',
  querystring: Exactly(paging(Name)),
  response: { 200: PageOf(CaseTypeView), ...problems },
};

const ofVersion = <Reply extends TSchema>(operationId: string, summary: string, reply: Reply) => ({
  operationId,
  summary: `${summary}, by default in its latest version`,
  params: Type.Object({ type: Name }),
  querystring: Exactly({ version: Type.Optional(Version) }),
  response: { 200: reply, ...problems },
});

const read = ofVersion('getCaseType', "Read a case type with its dossier's JSON Schema", CaseTypeWithSchema);
const files = ofVersion('getModelFiles', "Read a case type's BPMN file with its schema and forms", FilesView);
const form = ofVersion('getStartForm', 'Read the form that starts a case of a type', FormView);
const statistics = ofVersion(
  'getStatistics',
  "Read where a type's cases are, and how long they stay there",
  StatisticsView,
);

export const caseTypeRoutes: Routes = async (app, { store }) => {
  const { db, models } = store;
  const config = needs('signed-in');

  app.get('/v1/case-types', { schema: list, config }, ({ access, query }) => listCaseTypes(db, access, query));

  app.get('/v1/case-types/:type', { schema: read, config }, ({ access, params, query }) =>
    readCaseType(store, access, params.type, query.version),
  );

  app.get('/v1/case-types/:type/files', { schema: files, config }, ({ access, params, query }) =>
    readModelFiles(db, access, params.type, query.version),
  );

  app.get(
    '/v1/case-types/:type/form',
    { schema: form, config: needs('start', 'case type') },
    async ({ access, params, query }) =>
      startFormOf(await models.of(db, await findCaseType(db, access, params.type, query.version))),
  );

  app.get(
    '/v1/case-types/:type/statistics',
    { schema: statistics, config: needs('inspect', 'case type') },
    async ({ access, params, query }) =>
      readStatistics(store, access, await findCaseType(db, access, params.type, query.version)),
  );
};
