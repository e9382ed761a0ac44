import type { TLocalizedValidationError } from 'typebox/error';
import { storableText } from '../engine/storable.js';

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
