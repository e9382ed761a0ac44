import { randomBytes } from 'node:crypto';
import Type from 'typebox';
import { Refusal } from '../../store/refusal.js';
import { addApiKey, apiKeyNotFound, digestOf, listApiKeys, revokeApiKey } from '../../store/rights/api-keys.js';
import { Role } from '../../store/rights/callers.js';
import { ApiKeyView } from '../../store/shapes/api-keys.js';
import { deskHeaders } from '../desk.js';
import { Exactly, Id, Name, paging, storableTime } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { changeSchema, idOf, PageOf, type Routes } from '../route-parts.js';
import { keyToken } from '../tokens/key-tokens.js';
import { tokenOf } from '../tokens/passes.js';

const create = {
  operationId: 'createApiKey',
  summary: 'Make a key that signs in as a user with groups and roles. Its token is shown only here',
  headers: deskHeaders.perform,
  body: Exactly({
    user: Name,
    groups: Type.Optional(Type.Array(Name, { maxItems: 1000 })),
    roles: Type.Optional(Type.Array(Role, { uniqueItems: true })),
    expiresAt: Type.Optional(storableTime('By default it never expires.')),
  }),
  response: { 201: Type.Object({ ...ApiKeyView.properties, token: Type.String() }), ...problems },
};

const list = {
  operationId: 'listApiKeys',
  summary: 'List the keys, oldest first',
  querystring: Exactly(paging(Id)),
  response: { 200: PageOf(ApiKeyView), ...problems },
};

const revoke = changeSchema('revokeApiKey', 'Revoke a key', {}, { 200: ApiKeyView });

export const apiKeyRoutes: Routes = async (app, { store: { db }, desk }) => {
  app.post('/v1/api-keys', { schema: create, config: needs('administer') }, async (request, reply) => {
    const { user, groups = [], roles = [], expiresAt } = request.body;
    // A reply may be stored under its Idempotency-Key. So it holds a salt, which is no token without the caller's own.
    const tokenFrom = (salt: string): string => keyToken(db.namespace, tokenOf(request), salt);
    const digestFrom = (salt: string): string => digestOf(tokenFrom(salt)).toString('hex');
    const fresh = randomBytes(32).toString('base64url');
    const expiry = expiresAt === undefined ? undefined : new Date(expiresAt);
    const adding = addApiKey(request.caller.user, { user, groups, roles }, tokenFrom(fresh), expiry);
    const { salt, digest, ...key } = await desk.perform(request, {
      perform: async (transaction) => ({
        ...(await adding.perform(transaction)),
        salt: fresh,
        digest: digestFrom(fresh),
      }),
    });
    if (digest !== digestFrom(salt)) throw madeWithAnotherToken(key.id);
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

const madeWithAnotherToken = (id: string): Refusal =>
  new Refusal(
    'IDEMPOTENCY_KEY_REUSED',
    `Key ${id} was made under this Idempotency-Key, but with another bearer token, so its token cannot be shown again.`,
    'Revoke it, and make another under a new Idempotency-Key.',
  );
