import Type from 'typebox';
import { Caller } from '../../store/callers.js';
import { needs } from '../guard.js';
import { problems } from '../problems.js';
import { Id, type Routes } from '../route-parts.js';

const schema = {
  operationId: 'getMe',
  summary: 'Say whom the token signs in: the tenant, the user, their groups and their roles',
  response: {
    200: Type.Object({ tenant: Type.String(), ...Caller.properties, keyId: Type.Optional(Id) }),
    ...problems,
  },
};

export const meRoutes: Routes = async (app, { store: { db } }) => {
  app.get('/v1/me', { schema, config: needs('signed-in') }, async ({ caller }) => ({
    tenant: db.namespace,
    ...caller,
  }));
};
