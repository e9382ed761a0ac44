import type { FastifyRequest } from 'fastify';
import Type, { type TSchema } from 'typebox';
import { type Link, linkedCaseIds } from '../../engine/index.js';
import { changeTies } from '../../store/metadata/change.js';
import { linkedCaseNotFound } from '../../store/metadata/links.js';
import { Links, Metadata, People } from '../../store/metadata/shape.js';
import { caseNotFound, Refusal } from '../../store/refusal.js';
import type { Store } from '../../store/store.js';
import { deskHeaders } from '../desk.js';
import { checkTarget, needs } from '../guard.js';
import { problems } from '../problems.js';
import { Exactly, IdInPath, idOf, type Routes } from '../route-parts.js';

const changeOf = <Items extends TSchema>(operationId: string, summary: string, items: Items) => ({
  operationId,
  summary,
  headers: deskHeaders.perform,
  params: IdInPath,
  body: Exactly({ add: Type.Optional(items), remove: Type.Optional(items) }),
  response: { 200: Metadata, ...problems },
});

const people = changeOf('changePeople', "Add users to a case's people, or remove them", People);
const links = changeOf('changeLinks', 'Link a case to other cases and outside sources, or remove links', Links);

export const metadataRoutes: Routes = async (app, { store, desk }) => {
  app.post('/v1/cases/:id/people', { schema: people, config: needs('edit', 'case') }, (request) => {
    const { add, remove } = request.body ?? {};
    const change = { add: { people: add }, remove: { people: remove } };
    const caseId = idOf(request.params, caseNotFound);
    return desk.perform(request, changeTies(request.caller.user, caseId, 'PeopleChanged', change));
  });

  app.post('/v1/cases/:id/links', { schema: links, config: needs('edit', 'case') }, async (request) => {
    const { add, remove } = request.body ?? {};
    await checkLinksInSight(store, request, add);
    const change = { add: { links: add }, remove: { links: remove } };
    const caseId = idOf(request.params, caseNotFound);
    return desk.perform(request, changeTies(request.caller.user, caseId, 'LinksChanged', change));
  });
};

/** A case that the caller may not see gets the same answer as one that does not exist. */
export async function checkLinksInSight(store: Store, request: FastifyRequest, given?: Link[]): Promise<void> {
  for (const id of new Set(linkedCaseIds({ links: given }))) {
    await checkTarget(store, request, 'read', { kind: 'case', id }).catch((error) => {
      throw error instanceof Refusal ? linkedCaseNotFound(id) : error;
    });
  }
}
