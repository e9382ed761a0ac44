import Type from 'typebox';
import { markPattern } from '../../store/records/history-walk.js';
import { caseNotFound } from '../../store/refusal.js';
import { DecisionView, DecisionWithFile, EvaluationView } from '../../store/shapes/decisions.js';
import { listEvaluations, readDecision, readDecisionOfCase } from '../../store/views/decisions.js';
import { Exactly, Name, paging, Version } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { IdInPath, idOf, PageOf, type Routes } from '../route-parts.js';

const querystring = Exactly({ version: Type.Optional(Version) });

const read = {
  operationId: 'getDecision',
  summary: "Read a decision's table and its DMN file, by default in its latest version",
  params: Type.Object({ decisionId: Name }),
  querystring,
  response: { 200: DecisionWithFile, ...problems },
};

const list = {
  operationId: 'listCaseDecisions',
  summary: 'List the decisions that a case has evaluated, with the rules that matched, oldest first',
  params: IdInPath,
  querystring: Exactly(paging(Type.String({ pattern: markPattern }))),
  response: { 200: PageOf(EvaluationView), ...problems },
};

const readOfCase = {
  operationId: 'getCaseDecision',
  summary: 'Read the table of a decision that a case has evaluated, by default in the version that it used last',
  params: Type.Object({ ...IdInPath.properties, decisionId: Name }),
  querystring,
  response: { 200: DecisionView, ...problems },
};

export const decisionRoutes: Routes = async (app, { store }) => {
  const config = needs('inspect', 'case');

  app.get('/v1/decisions/:decisionId', { schema: read, config: needs('deploy') }, ({ params, query }) =>
    readDecision(store, params.decisionId, query.version),
  );

  app.get('/v1/cases/:id/decisions', { schema: list, config }, ({ params, query }) =>
    listEvaluations(store, idOf(params, caseNotFound), query),
  );

  app.get('/v1/cases/:id/decisions/:decisionId', { schema: readOfCase, config }, ({ params, query }) =>
    readDecisionOfCase(store, idOf(params, caseNotFound), params.decisionId, query.version),
  );
};
