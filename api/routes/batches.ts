import Type, { type Static } from 'typebox';
import type { BatchActionName } from '../../store/batches/batch-actions.js';
import { createBatch, forecastBatch, type NewBatch, steerBatch } from '../../store/batches/batches.js';
import { batchNotFound, Refusal } from '../../store/refusal.js';
import { BatchItemView, BatchStatus, BatchView, ItemStatus } from '../../store/shapes/batches.js';
import { Dossier } from '../../store/shapes/common.js';
import { BatchForecast } from '../../store/shapes/forecasts.js';
import type { Store } from '../../store/store.js';
import { listBatches, listBatchItems, readBatch } from '../../store/views/batches.js';
import { deskHeaders } from '../desk.js';
import { Exactly, Id, Position, paging } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { changeSchema, IdInPath, idOf, PageOf, type Routes } from '../route-parts.js';
import { caseFilter } from './cases.js';
import { incidentFilter } from './incidents.js';
import { Migration, migrationOf } from './running-cases.js';
import { userTaskFilter } from './tasks.js';

/** Each action takes its list's filters. `status` may only confirm what the action implies. */
const filters = {
  'complete-tasks': { ...userTaskFilter, kind: Type.Optional(Type.Literal('user')), status: 'open' },
  'cancel-cases': { ...caseFilter, status: 'active' },
  'migrate-cases': { ...caseFilter, status: 'active' },
  'retry-incidents': { ...incidentFilter, status: 'open' },
} satisfies Record<BatchActionName, object>;

const Order = Exactly({
  action: Type.Enum(Object.keys(filters) as BatchActionName[]),
  filter: Type.Optional(
    Exactly({
      ...userTaskFilter,
      ...caseFilter,
      ...incidentFilter,
      kind: Type.Optional(Type.Literal('user')),
      status: Type.Optional(Type.String()),
    }),
  ),
  ids: Type.Optional(Type.Array(Id, { description: 'Of tasks, cases or incidents, in place of a filter.' })),
  dossier: Type.Optional(Dossier),
  migration: Type.Optional(Migration),
  dryRun: Type.Optional(Type.Boolean({ description: 'Only count the items, and try a migration on each.' })),
});

const create = {
  operationId: 'startBatch',
  summary: 'Complete many tasks, cancel or migrate many cases, or retry many incidents, in the bulk lane',
  headers: deskHeaders.perform,
  body: Order,
  response: { 200: BatchForecast, 202: BatchView, ...problems },
};

const list = {
  operationId: 'listBatches',
  summary: 'List batches, newest first',
  querystring: Exactly({ status: Type.Optional(BatchStatus), ...paging(Id) }),
  response: { 200: PageOf(BatchView), ...problems },
};

const read = {
  operationId: 'getBatch',
  summary: 'Read a batch with its progress',
  params: IdInPath,
  response: { 200: BatchView, ...problems },
};

const items = {
  operationId: 'listBatchItems',
  summary: 'List how each item of a batch has fared',
  params: IdInPath,
  querystring: Exactly({ status: Type.Optional(ItemStatus), ...paging(Position) }),
  response: { 200: PageOf(BatchItemView), ...problems },
};

const steering = { pause: 'paused', resume: 'running', cancel: 'cancelled' } as const;

export const batchRoutes: Routes = async (app, { store, desk }) => {
  const { db } = store;

  app.post('/v1/batches', { schema: create, config: needs('batch') }, async (request, reply) => {
    const { action, dossier = {}, dryRun } = request.body;
    const targets = targetsOf(request.body);
    const migration = action === 'migrate-cases' ? await migrationFor(store, request.body) : undefined;
    const batch = { action, dossier, migration, access: request.access, targets };
    if (dryRun) return forecastBatch(store, batch);
    const created = await desk.perform(request, createBatch(batch));
    return reply.code(202).header('location', `/v1/batches/${created.id}`).send(created);
  });

  app.get('/v1/batches', { schema: list, config: needs('inspect', 'nothing') }, ({ access, query }) =>
    listBatches(db, access, query),
  );

  app.get('/v1/batches/:id', { schema: read, config: needs('inspect', 'nothing') }, ({ access, params }) =>
    readBatch(db, access, idOf(params, batchNotFound)),
  );

  app.get('/v1/batches/:id/items', { schema: items, config: needs('inspect', 'list') }, ({ access, params, query }) =>
    listBatchItems(db, access, idOf(params, batchNotFound), query),
  );

  for (const [verb, status] of Object.entries(steering)) {
    const summary = `Set a batch to ${status}. The items that were sent still run`;
    const schema = changeSchema(`${verb}Batch`, summary, {}, { 200: BatchView });
    app.post(`/v1/batches/:id/${verb}`, { schema, config: needs('batch') }, (request) =>
      desk.perform(request, steerBatch(request.access, idOf(request.params, batchNotFound), status)),
    );
  }
};

const invalid = (cause: string, fix: string) => new Refusal('REQUEST_INVALID', cause, fix);

async function migrationFor(store: Store, { migration, filter, dossier }: Static<typeof Order>) {
  const process = migration?.process ?? filter?.type;
  if (!process)
    throw invalid('The batch does not say which process to migrate.', 'Give "filter.type" or "migration.process".');
  const action = await migrationOf(store, process, { ...migration, dossier });
  return { ...action, edit: action.edit && { ...action.edit, variables: {} } };
}

/** A field that was ignored would widen the batch, so each one that does not apply is refused. */
function targetsOf({ action, filter, ids, dossier, migration }: Static<typeof Order>): NewBatch['targets'] {
  if (action !== 'migrate-cases') {
    if (migration) throw invalid(`A batch to ${action} takes no migration.`, 'Leave it out.');
    if (dossier && action !== 'complete-tasks')
      throw invalid(`A batch to ${action} takes no dossier.`, 'Leave it out.');
  }
  if (ids && !filter) return { ids };
  if (ids || !filter)
    throw invalid('A batch needs either "filter" or "ids".', 'To select everything, send "filter": {}.');

  const known = filters[action];
  const stray = Object.keys(filter).find((name) => !(name in known));
  if (stray)
    throw invalid(`A batch to ${action} cannot filter by "${stray}".`, `Use ${Object.keys(known).join(', ')}.`);
  if ((filter.status ?? known.status) !== known.status) {
    throw invalid(`A batch to ${action} acts only on what is ${known.status}.`, 'Leave "status" out.');
  }
  return { filter };
}
