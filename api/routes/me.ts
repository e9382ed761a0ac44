import Type from 'typebox';
import { Caller } from '../../store/rights/callers.js';
import { titled } from '../../store/shapes/common.js';
import { Id } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import type { Routes } from '../route-parts.js';

const schema = {
  operationId: 'getMe',
  summary: 'Say whom the token signs in: the tenant, the user, their groups and their roles',
  response: {
    200: titled('Me', {
      tenant: Type.String(),
      ...Caller.properties,
      keyId: Type.Optional(Id),
      rights: Type.Array(Type.String(), { description: 'Those that the caller has on some case type, or in general.' }),
    }),
    ...problems,
  },
};

export const meRoutes: Routes = async (app, { store: { db } }) => {
  app.get('/v1/me', { schema, config: needs('signed-in') }, async ({ caller, access }) => ({
    tenant: db.namespace,
    ...caller,
    rights: access.rights,
  }));
};
