import type { FastifyReply } from 'fastify';
import Type from 'typebox';
import { readHead } from '../../store/records/history-walk.js';
import { readerOf } from '../../store/records/reader.js';
import { caseNotFound } from '../../store/refusal.js';
import type { Access } from '../../store/rights/access.js';
import { revisionsOfCases, revisionsOfLists, type WatchedCase } from '../../store/views/revisions.js';
import { Exactly } from '../field-shapes.js';
import { needs } from '../needs.js';
import { grantWait } from '../prefer-wait.js';
import { problems } from '../problems.js';
import { IdInPath, idOf, type Routes } from '../route-parts.js';
import { Waiting } from '../waiting.js';

const lookEveryMs = 400;

const schemaOf = (operationId: string, subject: string) => ({
  operationId,
  summary: `Get a text that changes when ${subject}, or wait until it does`,
  headers: Type.Object({
    prefer: Type.Optional(Type.String({ description: '"wait=N" holds the answer while it is still `since`.' })),
  }),
  querystring: Exactly({ since: Type.Optional(Type.String({ maxLength: 100 })) }),
  response: { 200: Type.Object({ revision: Type.String() }), ...problems },
});

const ofCase = { ...schemaOf('getCaseRevision', 'a case does'), params: IdInPath };
const ofLists = schemaOf('getListsRevision', 'a listed case does');

/** What keeps a page live. The caller brings all the state, so any process can take over the wait. */
export const revisionRoutes: Routes = async (app, { store: { db, lists } }) => {
  function watch<Subject>(revisionsOf: (subjects: Subject[]) => Promise<string[]>) {
    const waiting = new Waiting<{ subject: Subject; since: string }>(async (wishes) => {
      const revisions = await revisionsOf(wishes.map(({ subject }) => subject));
      return wishes.map(({ since }, index) => revisions[index] !== since);
    }, lookEveryMs);
    app.addHook('preClose', async () => waiting.close());

    return async (reply: FastifyReply, subject: Subject, since: string | undefined) => {
      const deadline = grantWait(reply);
      if (since !== undefined && deadline) await waiting.until({ subject, since }, deadline - performance.now());
      const [revision = ''] = await revisionsOf([subject]);
      return { revision };
    };
  }

  const caseRevision = watch((cases: WatchedCase[]) => revisionsOfCases(db, cases));
  const listsRevision = watch((callers: Access[]) => revisionsOfLists(lists, callers));

  app.get(
    '/v1/cases/:id/revision',
    { schema: ofCase, config: needs('read', 'case') },
    async ({ access, params, query }, reply) => {
      const head = await readHead(db, idOf(params, caseNotFound));
      return caseRevision(reply, { id: head.id, isForStaff: readerOf(access, head).isStaff }, query.since);
    },
  );

  app.get('/v1/lists/revision', { schema: ofLists, config: needs('read', 'list') }, ({ access, query }, reply) =>
    listsRevision(reply, access, query.since),
  );
};
