import Type from 'typebox';
import { DEFAULT_MESSAGE_TTL_MS } from '../../engine/index.js';
import { send } from '../../store/cases/triggers.js';
import { caseNotFound } from '../../store/refusal.js';
import { Dossier } from '../../store/views/shapes.js';
import { deskHeaders } from '../desk.js';
import { problems } from '../problems.js';
import { Accepted, Exactly, idOf, Name, type Routes } from '../route-parts.js';
import { forSignedIn as config } from '../sign-in.js';

const aYear = 366 * 24 * 3600;

const routes = [
  {
    path: '/v1/messages',
    type: 'DeliverMessage',
    operationId: 'sendMessage',
    summary: 'Send a message to a case',
    ttl: DEFAULT_MESSAGE_TTL_MS / 1000,
  },
  {
    path: '/v1/signals',
    type: 'DeliverSignal',
    operationId: 'sendSignal',
    summary: 'Send a signal to all that waits for it in a case',
    ttl: 0,
  },
] as const;

const bodyWith = (ttl: number) =>
  Exactly({
    name: Name,
    caseId: Type.String(),
    id: Type.Optional(Name),
    payload: Type.Optional(Dossier),
    ttl: Type.Optional(
      Type.Integer({
        minimum: 0,
        maximum: aYear,
        description: `For how many seconds it is kept if the case does not wait for it yet. By default ${ttl}.`,
      }),
    ),
  });

export const messageRoutes: Routes = async (app, { desk }) => {
  for (const { path, type, ttl: defaultTtl, ...about } of routes) {
    const schema = {
      ...about,
      headers: deskHeaders.both,
      body: bodyWith(defaultTtl),
      response: { 202: Accepted, ...problems },
    };
    app.post(path, { schema, config }, ({ body, caller }, reply) => {
      const { name, id, payload = {}, ttl = defaultTtl } = body;
      const caseId = idOf({ id: body.caseId }, caseNotFound);
      return desk.accept(reply, send(caller.user, { type, caseId, name, id, payload, ttlMs: ttl * 1000 }));
    });
  }
};
