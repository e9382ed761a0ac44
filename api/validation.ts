import type { FastifyRequest, FastifySchemaCompiler } from 'fastify';
import type { TSchema } from 'typebox';
import { Compile } from 'typebox/compile';
import { explain } from '../store/explain.js';
import { Refusal } from '../store/refusal.js';
import { checkStorable } from '../store/storable.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export async function parseJsonBody(_: FastifyRequest, bytes: Buffer): Promise<unknown> {
  try {
    return bytes.length === 0 ? undefined : JSON.parse(utf8.decode(bytes));
  } catch (error) {
    throw new Refusal('BODY_MALFORMED', `The body is not JSON: ${(error as Error).message}`, 'Send JSON in UTF-8.');
  }
}

/** Checks each part of a request against its schema, and that PostgreSQL can hold it. A body is never coerced. */
export const validatorFor =
  (maxDepth: number): FastifySchemaCompiler<TSchema> =>
  ({ schema, httpPart = 'body' }) => {
    const validator = Compile(schema);
    return (given) => {
      const value = httpPart === 'querystring' ? validator.Default(validator.Convert(given)) : (given ?? {});
      if (!validator.Check(value)) {
        const place = httpPart === 'querystring' ? 'query' : httpPart;
        throw new Refusal(
          'REQUEST_INVALID',
          `${explain(place, validator.Errors(value))}.`,
          'Correct the request. GET /openapi.json describes every route.',
        );
      }
      for (const [field, item] of Object.entries(value as object)) checkStorable(item, field, maxDepth);
      return { value };
    };
  };
