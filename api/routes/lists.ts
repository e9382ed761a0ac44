import type { FastifyReply } from 'fastify';
import Type, { type TProperties, type TSchema } from 'typebox';
import { checkFilter } from '../../store/events/history-pages.js';
import { countCases, countTasks } from '../../store/lists/counts.js';
import { listCases, listTasks } from '../../store/lists/pages.js';
import { wereEverBuilt } from '../../store/lists/rebuilds.js';
import { caseNotFound } from '../../store/refusal.js';
import { Counts, ListedCase, ListedTask } from '../../store/shapes/lists.js';
import { checkTarget } from '../guard.js';
import { needs } from '../needs.js';
import { OwnWrites } from '../own-writes.js';
import { grantWait } from '../prefer-wait.js';
import { problems } from '../problems.js';
import { IdInPath, idOf, PageOf, type Routes } from '../route-parts.js';
import {
  caseFilter,
  caseGrouping,
  caseOrder,
  namedFilters,
  Query,
  taskFilter,
  taskGrouping,
  taskOrder,
} from './list-queries.js';

const usualWaitSeconds = 3;

const headers = Type.Object({
  prefer: Type.Optional(
    Type.String({ description: `"wait=N" gives \`after\` N seconds in place of ${usualWaitSeconds}.` }),
  ),
});
const behind = Type.Boolean({
  description: 'The lists do not show a write in `after` yet, or are still being filled for the first time.',
});

const schemaOf = <Fields extends TProperties, Answer extends Record<string, TSchema>>(
  operationId: string,
  summary: string,
  fields: Fields,
  answer: { properties: Answer },
) => ({
  operationId,
  summary,
  description: namedFilters,
  headers,
  querystring: Query(fields),
  response: { 200: Type.Object({ ...answer.properties, behind }), ...problems },
});

const [CasePage, TaskPage] = [PageOf(ListedCase), PageOf(ListedTask)];

const cases = schemaOf('getCaseList', 'Search, filter and sort cases', { ...caseFilter, ...caseOrder }, CasePage);
const tasks = schemaOf(
  'getWorkList',
  'Search, filter and sort open user tasks',
  { ...taskFilter, ...taskOrder },
  TaskPage,
);
const tasksOfCase = {
  ...schemaOf('getCaseTaskList', 'List the open user tasks of one case', { ...taskFilter, ...taskOrder }, TaskPage),
  params: IdInPath,
};
const caseCounts = schemaOf(
  'countCaseList',
  'Count cases, in all and by a field',
  { ...caseFilter, ...caseGrouping },
  Counts,
);
const taskCounts = schemaOf(
  'countWorkList',
  'Count open user tasks, in all and by a field',
  { ...taskFilter, ...taskGrouping },
  Counts,
);

export const listRoutes: Routes = async (app, { store }) => {
  const { db, lists } = store;
  const config = needs('read', 'list');
  const ownWrites = new OwnWrites(store);
  app.addHook('preClose', async () => ownWrites.close());
  let isBuilt = false;

  async function answer<Given extends { after?: string[]; linkedTo?: string[] }, Answer>(
    reply: FastifyReply,
    { after, ...query }: Given,
    read: (query: Omit<Given, 'after'>) => Promise<Answer>,
  ): Promise<Answer & { behind: boolean }> {
    // Links to a case are hidden from whoever may not see it.
    for (const id of query.linkedTo ?? []) await checkTarget(store, reply.request, 'read', { kind: 'case', id });
    const isListed =
      !after || (await ownWrites.untilListed(after, grantWait(reply) ?? performance.now() + usualWaitSeconds * 1000));
    isBuilt ||= await wereEverBuilt(lists);
    const behind = !isListed || !isBuilt;
    return { ...(await read(query)), behind };
  }

  app.get('/v1/lists/cases', { schema: cases, config }, ({ access, query }, reply) =>
    answer(reply, query, (asked) => listCases(lists, access, asked)),
  );

  app.get('/v1/lists/cases/counts', { schema: caseCounts, config }, ({ access, query }, reply) =>
    answer(reply, query, (asked) => countCases(lists, access, asked)),
  );

  app.get(
    '/v1/lists/cases/:id/tasks',
    { schema: tasksOfCase, config: needs('read', 'case') },
    async (request, reply) => {
      const caseId = idOf(request.params, caseNotFound);
      await checkFilter(db, { caseId });
      return answer(reply, request.query, (asked) => listTasks(lists, request.access, { ...asked, caseId }));
    },
  );

  app.get('/v1/lists/tasks', { schema: tasks, config }, ({ access, query }, reply) =>
    answer(reply, query, (asked) => listTasks(lists, access, asked)),
  );

  app.get('/v1/lists/tasks/counts', { schema: taskCounts, config }, ({ access, query }, reply) =>
    answer(reply, query, (asked) => countTasks(lists, access, asked)),
  );
};
