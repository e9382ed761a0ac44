import Type, { type TProperties, type TSchema } from 'typebox';
import { idPattern } from '../store/ids.js';

// The fields of requests. A project's config is checked by them too, so this loads nothing of the server.

/** A misspelt field is refused, not ignored. */
export const Exactly = <Fields extends TProperties>(fields: Fields) =>
  Type.Object(fields, { additionalProperties: false });

export const Id = Type.String({ pattern: idPattern.source });
export const Name = Type.String({ minLength: 1, maxLength: 255 });
export const Version = Type.Integer({ minimum: 1, maximum: 2 ** 31 - 1 });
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

export const paging = <Cursor extends TSchema>(cursor: Cursor) => ({
  cursor: Type.Optional(cursor),
  limit: Type.Integer({ minimum: 1, maximum: 1000, default: 100 }),
});
