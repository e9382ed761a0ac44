import type { FastifyPluginAsyncTypebox } from '@fastify/type-provider-typebox';
import Type, { type TProperties, type TSchema } from 'typebox';
import { idPattern } from '../store/ids.js';
import type { Refusal } from '../store/refusal.js';
import { CaseView } from '../store/shapes/cases.js';
import type { Store } from '../store/store.js';
import { type Desk, deskHeaders } from './desk.js';
import { Exactly, Id } from './field-shapes.js';
import { problems } from './problems.js';

export type Routes = FastifyPluginAsyncTypebox<{ store: Store; desk: Desk }>;

export const IdInPath = Type.Object({ id: Type.String() });

/** Something that cannot be an id names nothing, so it gets the same answer as an unknown one. */
export function idOf({ id }: { id: string }, notFound: (id: string) => Refusal): string {
  const lowercase = id.toLowerCase();
  if (!idPattern.test(lowercase)) throw notFound(id);
  return lowercase;
}

export const PageOf = <Item extends TSchema>(item: Item) =>
  Type.Object({
    items: Type.Array(item),
    next: Type.Union([Type.String(), Type.Null()], { description: 'The cursor of the next page, if there is one.' }),
  });

/** A list that is always short is a page all the same, so that clients have one way to read lists. */
export const onlyPage = <Item>(items: Item[]) => ({ items, next: null });

const Accepted = Type.Union([Type.Object({ caseId: Id, commandId: Id }), CaseView], {
  description: 'It will be applied or become an incident. With `Prefer: wait`, the case.',
});

/** The schema of a POST to `…/:id/verb` that has made its change when it answers. */
export const changeSchema = <Fields extends TProperties, Replies extends Record<number, TSchema>>(
  operationId: string,
  summary: string,
  fields: Fields,
  replies: Replies,
) => ({
  operationId,
  summary,
  headers: deskHeaders.perform,
  params: IdInPath,
  body: Exactly(fields),
  response: { ...replies, ...problems },
});

/** The schema of a POST to `…/:id/verb` that queues a command. */
export const commandSchema = <Fields extends TProperties>(operationId: string, summary: string, fields: Fields) => ({
  ...changeSchema(operationId, summary, fields, { 202: Accepted }),
  headers: deskHeaders.both,
});
