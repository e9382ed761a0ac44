import { createHmac, randomBytes } from 'node:crypto';
import Type from 'typebox';
import { addApiKey, apiKeyNotFound, listApiKeys, revokeApiKey } from '../../store/api-keys.js';
import { Role } from '../../store/callers.js';
import { ApiKeyView } from '../../store/views/shapes.js';
import { deskHeaders } from '../desk.js';
import { needs } from '../guard.js';
import { problems } from '../problems.js';
import { Exactly, Id, IdInPath, idOf, Name, PageOf, paging, type Routes } from '../route-parts.js';

const create = {
  operationId: 'createApiKey',
  summary: 'Make a key that signs in as a user with groups and roles. Its token is shown only here',
  headers: deskHeaders.perform,
  body: Exactly({
    user: Name,
    groups: Type.Optional(Type.Array(Name, { maxItems: 1000 })),
    roles: Type.Optional(Type.Array(Role, { uniqueItems: true })),
  }),
  response: { 201: Type.Object({ ...ApiKeyView.properties, token: Type.String() }), ...problems },
};

const list = {
  operationId: 'listApiKeys',
  summary: 'List the keys, oldest first',
  querystring: Exactly(paging(Id)),
  response: { 200: PageOf(ApiKeyView), ...problems },
};

const revoke = {
  operationId: 'revokeApiKey',
  summary: 'Revoke a key',
  headers: deskHeaders.perform,
  params: IdInPath,
  body: Exactly({}),
  response: { 200: ApiKeyView, ...problems },
};

export const apiKeyRoutes: Routes = async (app, { store: { db }, desk, adminToken }) => {
  // A reply may be stored under its Idempotency-Key. So it holds a salt, which is no token without the admin's.
  const tokenFrom = (salt: string): string =>
    `clk_${createHmac('sha256', adminToken).update(salt).digest('base64url')}`;

  app.post('/v1/api-keys', { schema: create, config: needs('administer') }, async (request, reply) => {
    const { user, groups = [], roles = [] } = request.body;
    const fresh = randomBytes(32).toString('base64url');
    const adding = addApiKey(request.caller.user, { user, groups, roles }, tokenFrom(fresh));
    const { salt, ...key } = await desk.perform(request, {
      perform: async (transaction) => ({ ...(await adding.perform(transaction)), salt: fresh }),
    });
    return reply
      .code(201)
      .header('cache-control', 'no-store')
      .send({ ...key, token: tokenFrom(salt) });
  });

  app.get('/v1/api-keys', { schema: list, config: needs('audit') }, ({ query }) => listApiKeys(db, query));

  app.post('/v1/api-keys/:id/revoke', { schema: revoke, config: needs('administer') }, (request) =>
    desk.perform(request, revokeApiKey(idOf(request.params, apiKeyNotFound))),
  );
};
