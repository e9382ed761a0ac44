import type { FastifyRequest, FastifySchemaCompiler } from 'fastify';
import type { TSchema } from 'typebox';
import { Compile } from 'typebox/compile';
import type { TLocalizedValidationError } from 'typebox/error';
import { Refusal } from '../store/refusal.js';
import { checkStorable, storableText } from '../store/storable.js';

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

/** Says what is wrong and where, without the errors that only restate another. */
export function explain(root: string, errors: TLocalizedValidationError[]): string {
  const telling = errors.filter(
    ({ keyword, message }) => !['boolean', 'anyOf'].includes(keyword) && message !== 'must be null',
  );
  const lines = telling.map((error) => `${root}${error.instancePath.replaceAll('/', '.')} ${faultOf(error)}`);
  return storableText(lines.join('; '), 1000);
}

function faultOf(error: TLocalizedValidationError): string {
  const quoted = (names: unknown[]): string => names.map((name) => `"${name}"`).join(', ');
  switch (error.keyword) {
    case 'additionalProperties':
      return `may not have ${quoted(error.params.additionalProperties)}`;
    case 'required':
      return `must have ${quoted(error.params.requiredProperties)}`;
    case 'enum':
      return `must be one of ${quoted(error.params.allowedValues)}`;
    case 'format':
      return error.params.format === 'date-time' ? 'must be a time such as 2030-01-31T17:00:00Z' : error.message;
    default:
      return error.message;
  }
}
