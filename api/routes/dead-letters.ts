import Type from 'typebox';
import { faultCodes } from '../../schemas/codec.js';
import { type Decision, decideOnLetter, decideOnLetters, decisions } from '../../store/dead-letters/decisions.js';
import { deadLetterNotFound } from '../../store/refusal.js';
import {
  DeadLetterCount,
  DeadLetterView,
  DeadLetterWithRecord,
  LetterStatus,
} from '../../store/shapes/dead-letters.js';
import { countLetters, listLetters, readLetter } from '../../store/views/dead-letters.js';
import { deskHeaders } from '../desk.js';
import { Exactly, LongPosition, Name, paging, storableTime } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { changeSchema, IdInPath, idOf, onlyPage, PageOf, type Routes } from '../route-parts.js';

const filter = {
  group: Type.Optional(Type.String({ minLength: 1, maxLength: 1000 })),
  topic: Type.Optional(Name),
  code: Type.Optional(Type.Enum([...faultCodes])),
  createdFrom: Type.Optional(storableTime('Set aside at or after this time.')),
  status: Type.Optional(LetterStatus),
};

const list = {
  operationId: 'listDeadLetters',
  summary: 'List dead letters, oldest first; without a status, the open ones',
  querystring: Exactly({ ...filter, ...paging(LongPosition) }),
  response: { 200: PageOf(DeadLetterView), ...problems },
};

const count = {
  operationId: 'countDeadLetters',
  summary: 'Count dead letters by group, topic and code; without a status, the open ones',
  querystring: Exactly(filter),
  response: { 200: PageOf(DeadLetterCount), ...problems },
};

const read = {
  operationId: 'getDeadLetter',
  summary: 'Read a dead letter with its whole record',
  params: IdInPath,
  response: { 200: DeadLetterWithRecord, ...problems },
};

const verbs: { decision: Decision; summary: (what: string) => string }[] = [
  { decision: 'replay', summary: (what) => `Have ${what} handed to its consumer group again` },
  { decision: 'discard', summary: (what) => `Close ${what} without applying it` },
];

export const deadLetterRoutes: Routes = async (app, { store: { db }, desk }) => {
  app.get('/v1/dead-letters', { schema: list, config: needs('monitor', 'all types') }, ({ query }) =>
    listLetters(db, query),
  );

  app.get('/v1/dead-letters/counts', { schema: count, config: needs('monitor', 'all types') }, async ({ query }) =>
    onlyPage(await countLetters(db, query)),
  );

  app.get('/v1/dead-letters/:id', { schema: read, config: needs('monitor', 'all types') }, ({ params }) =>
    readLetter(db, idOf(params, deadLetterNotFound)),
  );

  for (const { decision, summary } of verbs) {
    const one = changeSchema(`${decision}DeadLetter`, summary('a dead letter'), {}, { 202: DeadLetterView });
    app.post(
      `/v1/dead-letters/:id/${decision}`,
      { schema: one, config: needs('repair', 'all types') },
      async (request, reply) => {
        const id = idOf(request.params, deadLetterNotFound);
        return reply.code(202).send(await desk.perform(request, decideOnLetter(request.caller.user, decision, id)));
      },
    );

    const many = {
      operationId: `${decision}DeadLetters`,
      summary: summary('each dead letter that matches'),
      headers: deskHeaders.perform,
      body: Exactly({
        filter: Exactly({ ...filter, status: Type.Optional(Type.Enum([...decisions[decision].from])) }),
      }),
      response: { 202: Type.Object({ count: Type.Integer() }), ...problems },
    };
    app.post(
      `/v1/dead-letters/${decision}`,
      { schema: many, config: needs('repair', 'all types') },
      async (request, reply) => {
        const { caller, body } = request;
        return reply.code(202).send(await desk.perform(request, decideOnLetters(caller.user, decision, body.filter)));
      },
    );
  }
};
