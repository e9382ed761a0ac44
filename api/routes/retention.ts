import Type from 'typebox';
import { eraseCase } from '../../store/archiving/erase.js';
import { holdNotFound, liftHold, placeHold } from '../../store/archiving/holds.js';
import { requestArchiving } from '../../store/archiving/schedule.js';
import { caseNotFound } from '../../store/refusal.js';
import { HoldReceiptView, RetentionView } from '../../store/shapes/records.js';
import { readRetention } from '../../store/views/retention.js';
import { Prose } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { changeSchema, IdInPath, idOf, type Routes } from '../route-parts.js';

const read = {
  operationId: 'getRetention',
  summary: 'Read when a case is to be archived or was, and its legal holds',
  params: IdInPath,
  response: { 200: RetentionView, ...problems },
};

const place = changeSchema(
  'placeHold',
  'Keep a case from being archived or erased',
  { reason: Prose(2000) },
  { 201: HoldReceiptView },
);
const lift = {
  ...changeSchema('liftHold', 'Lift a legal hold', {}, { 200: HoldReceiptView }),
  params: Type.Object({ ...IdInPath.properties, holdId: Type.String() }),
};
const archive = changeSchema('archiveCase', 'Have a finished case archived now', {}, { 202: RetentionView });
const erase = changeSchema(
  'eraseCase',
  'Remove all personal data of a finished case, for good',
  {},
  { 200: RetentionView },
);

/** Legal holds, archiving and erasure. */
export const retentionRoutes: Routes = async (app, { store, desk }) => {
  const config = needs('retain', 'case');

  app.get('/v1/cases/:id/retention', { schema: read, config: needs('inspect', 'case') }, ({ params }) =>
    readRetention(store.db, idOf(params, caseNotFound)),
  );

  app.post('/v1/cases/:id/holds', { schema: place, config }, async (request, reply) => {
    const { caller, params, body } = request;
    const hold = await desk.perform(request, placeHold(caller.user, idOf(params, caseNotFound), body.reason));
    return reply.code(201).send(hold);
  });

  app.post('/v1/cases/:id/holds/:holdId/lift', { schema: lift, config }, (request) => {
    const { caller, params } = request;
    const holdId = idOf({ id: params.holdId }, holdNotFound);
    return desk.perform(request, liftHold(caller.user, idOf(params, caseNotFound), holdId));
  });

  app.post('/v1/cases/:id/archive', { schema: archive, config }, async (request, reply) => {
    const caseId = idOf(request.params, caseNotFound);
    await desk.perform(request, requestArchiving(request.caller.user, caseId));
    return reply.code(202).send(await readRetention(store.db, caseId));
  });

  app.post('/v1/cases/:id/erase', { schema: erase, config: needs('erase', 'case') }, async (request) => {
    const caseId = idOf(request.params, caseNotFound);
    await desk.perform(request, eraseCase(request.caller.user, caseId));
    return readRetention(store.db, caseId);
  });
};
