import Type from 'typebox';
import { MAX_MESSAGE_TTL_SECONDS } from '../../engine/index.js';
import { send } from '../../store/messages/post.js';
import { discard, resend } from '../../store/messages/repairs.js';
import { caseNotFound, messageNotFound } from '../../store/refusal.js';
import { CaseView } from '../../store/shapes/cases.js';
import { Dossier } from '../../store/shapes/common.js';
import { MessageView, MessageWithPayload } from '../../store/shapes/messages.js';
import { listMessages, readMessage } from '../../store/views/messages.js';
import { deskHeaders } from '../desk.js';
import { Exactly, Id, LongPosition, Name, paging } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { changeSchema, IdInPath, idOf, PageOf, type Routes } from '../route-parts.js';

const Posted = Type.Union([Type.Object({ messageId: Id }), CaseView, MessageView], {
  description: 'With `Prefer: wait`, the case that it went to. If it went to no one case, the message as it stands.',
});

const sending = (operationId: string, summary: string, defaultTtl: string) => ({
  operationId,
  summary,
  headers: deskHeaders.both,
  body: Exactly({
    name: Name,
    id: Type.Optional(Name),
    correlationKey: Type.Optional(Type.Union([Name, Type.Number()], { description: 'A number counts as its text.' })),
    caseId: Type.Optional(Type.String()),
    payload: Type.Optional(Dossier),
    ttl: Type.Optional(
      Type.Integer({
        minimum: 0,
        maximum: MAX_MESSAGE_TTL_SECONDS,
        description: `For how many seconds it is kept if nothing waits for it yet. By default ${defaultTtl}.`,
      }),
    ),
  }),
  response: { 202: Posted, ...problems },
});

const sendings = [
  ['message', sending('sendMessage', 'Send a message to the case that waits for it, or start one', 'an hour')],
  ['signal', sending('sendSignal', 'Send a signal to all that waits for it', 'an hour if it goes by a key, else 0')],
] as const;

const list = {
  operationId: 'listMessages',
  summary: 'List messages and signals with what has become of them, newest first',
  querystring: Exactly({
    kind: Type.Optional(MessageView.properties.kind),
    status: Type.Optional(MessageView.properties.status),
    name: Type.Optional(Name),
    correlationKey: Type.Optional(Name),
    caseId: Type.Optional(Id),
    ...paging(LongPosition),
  }),
  response: { 200: PageOf(MessageView), ...problems },
};

const read = {
  operationId: 'getMessage',
  summary: 'Read a message or a signal with its payload',
  params: IdInPath,
  response: { 200: MessageWithPayload, ...problems },
};

const again = {
  ...changeSchema('resendMessage', 'Send a copy of a message or a signal that reached no case', {}, { 202: Posted }),
  headers: deskHeaders.both,
};

const drop = changeSchema(
  'discardMessage',
  'Take a message or a signal out of the buffer',
  {},
  { 200: MessageWithPayload },
);

export const messageRoutes: Routes = async (app, { store: { db }, desk }) => {
  for (const [kind, schema] of sendings) {
    app.post(`/v1/${kind}s`, { schema, config: needs('message', `${kind} in body`) }, ({ body, caller }, reply) => {
      const { name, id, payload = {}, ttl } = body;
      const caseId = body.caseId === undefined ? undefined : idOf({ id: body.caseId }, caseNotFound);
      const [correlationKey, ttlMs] = [body.correlationKey?.toString(), ttl && ttl * 1000];
      return desk.post(reply, send(caller.user, { kind, name, id, correlationKey, caseId, payload, ttlMs }));
    });
  }

  app.get('/v1/messages', { schema: list, config: needs('monitor', 'list') }, ({ access, query }) =>
    listMessages(db, access, query),
  );

  app.get('/v1/messages/:id', { schema: read, config: needs('monitor', 'message') }, ({ params }) =>
    readMessage(db, idOf(params, messageNotFound)),
  );

  app.post('/v1/messages/:id/discard', { schema: drop, config: needs('repair', 'message') }, (request) =>
    desk.perform(request, discard(idOf(request.params, messageNotFound))),
  );

  app.post(
    '/v1/messages/:id/resend',
    { schema: again, config: needs('repair', 'message') },
    ({ params, caller }, reply) => desk.post(reply, resend(caller.user, idOf(params, messageNotFound))),
  );
};
