import type { FastifyRequest } from 'fastify';
import Type, { type TSchema } from 'typebox';
import { type Link, linkedCaseIds } from '../../engine/index.js';
import { type Change, changeMetadata, ofLinks, ofPeople, ofTitleAndLabels } from '../../store/metadata/change.js';
import { firstUnseen, linkedCaseNotFound } from '../../store/metadata/links.js';
import { caseNotFound, Refusal } from '../../store/refusal.js';
import { Links, Metadata, People, Relabelling } from '../../store/shapes/metadata.js';
import type { Store } from '../../store/store.js';
import { checkTarget } from '../guard.js';
import { needs } from '../needs.js';
import { changeSchema, idOf, type Routes } from '../route-parts.js';

const changeOf = <Items extends TSchema>(operationId: string, summary: string, items: Items) =>
  changeSchema(operationId, summary, { add: Type.Optional(items), remove: Type.Optional(items) }, { 200: Metadata });

const people = changeOf('changePeople', "Add users to a case's people, or remove them", People);
const links = changeOf('changeLinks', 'Link a case to other cases and outside sources, or remove links', Links);

const relabel = {
  ...changeSchema('relabelCase', "Set a case's title or some of its labels. Null removes", {}, { 200: Metadata }),
  body: Relabelling,
};

export const metadataRoutes: Routes = async (app, { store, desk }) => {
  const config = needs('edit', 'case');
  const perform = (request: FastifyRequest<{ Params: { id: string } }>, change: Change) =>
    desk.perform(request, changeMetadata(request.caller.user, idOf(request.params, caseNotFound), change));

  app.post('/v1/cases/:id/relabel', { schema: relabel, config }, (request) =>
    perform(request, ofTitleAndLabels(request.body.title, request.body.labels)),
  );

  app.post('/v1/cases/:id/people', { schema: people, config }, (request) =>
    perform(request, ofPeople(request.body.add, request.body.remove)),
  );

  app.post('/v1/cases/:id/links', { schema: links, config }, async (request) => {
    const { add, remove } = request.body;
    await checkLinksInSight(store, request, add);
    return perform(request, ofLinks(add, remove));
  });
};

/** A case that the caller may not see gets the same answer as one that does not exist. */
export async function checkLinksInSight(store: Store, request: FastifyRequest, links?: Link[]): Promise<void> {
  const id = await firstUnseen(store.db, request.access.sight(), linkedCaseIds({ links }));
  if (id === undefined) return;
  // Only the audit log learns which it was.
  await checkTarget(store, request, 'read', { kind: 'case', id }).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
  });
  throw linkedCaseNotFound(id);
}
