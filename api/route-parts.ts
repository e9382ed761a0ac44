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
/** The format alone allows leap seconds, and years that JavaScript and PostgreSQL write differently. */
export const StorableTime = Type.Refine(
  Type.String({ format: 'date-time' }),
  (text) => /^[1-9]/.test(new Date(text).toJSON() ?? ''),
  () => 'must be a time in the years 1000 to 9999, and no leap second',
);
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
