import type { FastifyReply } from 'fastify';
import Type, { type Static, type TProperties } from 'typebox';
import type { Variables } from '../../engine/index.js';
import { requestRepair } from '../../store/cases/repairs.js';
import type { ActionOf } from '../../store/commands.js';
import { readHead } from '../../store/records/history-walk.js';
import { caseNotFound, Refusal } from '../../store/refusal.js';
import { forecastCase } from '../../store/running-cases/forecasts.js';
import { versionToGoTo } from '../../store/running-cases/targets.js';
import { Forecast } from '../../store/shapes/forecasts.js';
import { checkSize } from '../../store/storable.js';
import type { Store } from '../../store/store.js';
import { Exactly, Name, Version } from '../field-shapes.js';
import { needs } from '../needs.js';
import { commandSchema, idOf, type Routes } from '../route-parts.js';
import { editing, editOf } from './repairs.js';

const Ids = (description: string) =>
  Type.Optional(Type.Array(Name, { maxItems: 1000, uniqueItems: true, description }));

const process = Type.Optional(
  Type.String({ ...Name, description: "The id of a called process. By default the case's own." }),
);

export const Migration = Exactly({
  process,
  version: Type.Optional(Type.Integer({ ...Version, description: 'The one to go to. By default the latest.' })),
  mapping: Type.Optional(
    Type.Unsafe<Record<string, string>>(
      Type.Object(
        {},
        {
          additionalProperties: Name,
          maxProperties: 1000,
          description: 'From the old id of an element or a flow to its new one.',
        },
      ),
    ),
  ),
  reset: Ids(
    'By their old ids, the elements whose task, timer or subscription is made afresh, and the flows whose token at a join is given up.',
  ),
  remove: editing.remove,
});

function withDryRun<Fields extends TProperties>(operationId: string, summary: string, fields: Fields) {
  const dryRun = Type.Optional(Type.Boolean({ description: 'Only say what would happen.' }));
  const schema = commandSchema(operationId, summary, { ...fields, ...editing, dryRun });
  return { ...schema, response: { 200: Forecast, ...schema.response } };
}

const migrate = withDryRun('migrateCase', 'Take a running case to another version of its model', Migration.properties);

const move = withDryRun('moveTokens', 'Cancel what waits at some elements, and start before others', {
  cancel: Ids('The elements at which all that waits is cancelled.'),
  start: Ids('The elements before which a token starts. For a join, the flow by which it comes.'),
  process,
  within: Type.Optional(
    Type.Integer({
      minimum: 0,
      maximum: 2 ** 31 - 1,
      description: 'A visit, such as one instance of a multi-instance.',
    }),
  ),
});

const editIfAny = (body: { dossier?: Variables; remove?: string[] }) =>
  Object.keys(body.dossier ?? {}).length > 0 || body.remove?.length ? editOf(body) : undefined;

/** A command travels in one record. */
function fitting<Change extends object>({ policy }: Store, change: Change): Change {
  checkSize(JSON.parse(JSON.stringify(change)), 'The request', policy.limits);
  return change;
}

export async function migrationOf(
  store: Store,
  process: string,
  { version, mapping, reset, ...data }: Static<typeof Migration> & { dossier?: Variables },
): Promise<ActionOf<'MigrateCase'>> {
  const target = { process, version: await versionToGoTo(store.db, process, version) };
  return fitting(store, { type: 'MigrateCase', ...target, mapping, reset, edit: editIfAny(data) });
}

/** The repairs that change where a case stands, or in which model. */
export const runningCaseRoutes: Routes = async (app, { store, desk }) => {
  function answer(reply: FastifyReply, id: string, change: ActionOf<'MigrateCase' | 'MoveTokens'>, dryRun = false) {
    if (dryRun) return forecastCase(store, id, change);
    return desk.accept(reply, requestRepair(reply.request.caller.user, id, change));
  }

  app.post(
    '/v1/cases/:id/migrate',
    { schema: migrate, config: needs('repair', 'case') },
    async ({ params, body }, reply) => {
      const { id, type } = await readHead(store.db, idOf(params, caseNotFound));
      return answer(reply, id, await migrationOf(store, body.process ?? type, body), body.dryRun);
    },
  );

  app.post('/v1/cases/:id/move', { schema: move, config: needs('repair', 'case') }, ({ params, body }, reply) => {
    const { cancel = [], start = [], process, within, dryRun } = body;
    if (cancel.length + start.length === 0) {
      throw new Refusal('REQUEST_INVALID', 'The move names no element.', 'Give "cancel", "start" or both.');
    }
    const change = { type: 'MoveTokens', cancel, start, process, within, edit: editIfAny(body) } as const;
    return answer(reply, idOf(params, caseNotFound), fitting(store, change), dryRun);
  });
};
