import Type, { type TSchema } from 'typebox';
import { LockOfCase, ParkedOfCase, TimerOfCase } from '../../store/shapes/cases.js';
import { listLocks, listParked, listTimers, timerCursorPattern } from '../../store/views/holdups.js';
import { Exactly, Id, paging, storableTime } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { PageOf, type Routes } from '../route-parts.js';

const listOf = <Item extends TSchema>(
  operationId: string,
  summary: string,
  item: Item,
  before: string,
  cursor = Id,
) => ({
  operationId,
  summary,
  querystring: Exactly({ caseId: Type.Optional(Id), before: Type.Optional(storableTime(before)), ...paging(cursor) }),
  response: { 200: PageOf(item), ...problems },
});

const locks = listOf('listLocks', "List the tasks that hold their case's lock", LockOfCase, 'Locked before this time.');
const parked = listOf(
  'listParkedCommands',
  'List the commands that wait in their case',
  ParkedOfCase,
  'Parked before this time.',
);
const timers = listOf(
  'listTimers',
  "List the cases' timers, soonest first",
  TimerOfCase,
  'Due before this time.',
  Type.String({ pattern: timerCursorPattern }),
);

export const holdupRoutes: Routes = async (app, { store: { db } }) => {
  const config = needs('inspect', 'list');
  app.get('/v1/locks', { schema: locks, config }, ({ access, query }) => listLocks(db, access.sight('inspect'), query));
  app.get('/v1/parked-commands', { schema: parked, config }, ({ access, query }) =>
    listParked(db, access.sight('inspect'), query),
  );
  app.get('/v1/timers', { schema: timers, config }, ({ access, query }) =>
    listTimers(db, access.sight('inspect'), query),
  );
};
