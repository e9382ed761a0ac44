import Type from 'typebox';
import { sendMessage } from '../../store/cases/triggers.js';
import { caseNotFound } from '../../store/refusal.js';
import { Dossier } from '../../store/views/shapes.js';
import { deskHeaders } from '../desk.js';
import { problems } from '../problems.js';
import { Accepted, Exactly, idOf, Name, type Routes } from '../route-parts.js';
import { forSignedIn as config } from '../sign-in.js';

const anHour = 3600;

const send = {
  operationId: 'sendMessage',
  summary: 'Send a message to a case',
  headers: deskHeaders.both,
  body: Exactly({
    name: Name,
    caseId: Type.String(),
    id: Type.Optional(Name),
    payload: Type.Optional(Dossier),
    ttl: Type.Optional(
      Type.Integer({
        minimum: 0,
        maximum: 366 * 24 * anHour,
        description: 'For how many seconds it is kept if the case does not wait for it yet. By default an hour.',
      }),
    ),
  }),
  response: { 202: Accepted, ...problems },
};

export const messageRoutes: Routes = async (app, { desk }) => {
  app.post('/v1/messages', { schema: send, config }, ({ body, caller }, reply) => {
    const { name, id, payload = {}, ttl = anHour } = body;
    const caseId = idOf({ id: body.caseId }, caseNotFound);
    return desk.accept(reply, sendMessage(caller.user, { caseId, name, id, payload, ttlMs: ttl * 1000 }));
  });
};
