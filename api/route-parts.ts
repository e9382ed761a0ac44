import type { FastifyPluginAsyncTypebox } from '@fastify/type-provider-typebox';
import Type, { type TProperties, type TSchema } from 'typebox';
import { idPattern } from '../store/ids.js';
import type { Refusal } from '../store/refusal.js';
import type { Store } from '../store/store.js';
import { CaseView } from '../store/views/shapes.js';
import { type Desk, deskHeaders } from './desk.js';
import { problems } from './problems.js';

export type Routes = FastifyPluginAsyncTypebox<{ store: Store; desk: Desk }>;

/** A misspelt field is refused, not ignored. */
export const Exactly = <Fields extends TProperties>(fields: Fields) =>
  Type.Object(fields, { additionalProperties: false });

export const Id = Type.String({ pattern: idPattern.source });
export const Name = Type.String({ minLength: 1, maxLength: 255 });
export const Prose = (maxLength: number) =>
  Type.Refine(
    Type.String({ maxLength }),
    (text) => text.trim() !== '',
    () => 'must not be blank',
  );
export const Position = Type.String({ pattern: '^\\d{1,9}$' });
export const LongPosition = Type.String({ pattern: '^\\d{1,18}$' });
const unreadableToPostgres = /\.\d{10}|[+-](1[6-9]|2\d):\d\d$/;
/** For every time in a request. The format alone allows much that JavaScript or PostgreSQL cannot read. */
export const storableTime = (description?: string) =>
  Type.Refine(
    Type.String({ format: 'date-time', description }),
    (text) => !unreadableToPostgres.test(text) && /^[1-9]/.test(new Date(text).toJSON() ?? ''),
    () =>
      'must be a time in the years 1000 to 9999, with no leap second, at most 9 decimals and an offset below 16 hours',
  );
export const StorableTime = storableTime();
export const IdInPath = Type.Object({ id: Type.String() });

/** Something that cannot be an id names nothing, so it gets the same answer as an unknown one. */
export function idOf({ id }: { id: string }, notFound: (id: string) => Refusal): string {
  const lowercase = id.toLowerCase();
  if (!idPattern.test(lowercase)) throw notFound(id);
  return lowercase;
}

export const paging = <Cursor extends TSchema>(cursor: Cursor) => ({
  cursor: Type.Optional(cursor),
  limit: Type.Integer({ minimum: 1, maximum: 1000, default: 100 }),
});

export const PageOf = <Item extends TSchema>(item: Item) =>
  Type.Object({
    items: Type.Array(item),
    next: Type.Union([Type.String(), Type.Null()], { description: 'The cursor of the next page, if there is one.' }),
  });

export const Accepted = Type.Union([Type.Object({ caseId: Id, commandId: Id }), CaseView], {
  description: 'It will be applied or become an incident. With `Prefer: wait`, the case.',
});

/** The schema of a POST to `…/:id/verb` that queues a command. */
export const commandSchema = <Fields extends TProperties>(operationId: string, summary: string, fields: Fields) => ({
  operationId,
  summary,
  headers: deskHeaders.both,
  params: IdInPath,
  body: Exactly(fields),
  response: { 202: Accepted, ...problems },
});
