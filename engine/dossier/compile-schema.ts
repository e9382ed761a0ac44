import { Ajv, MissingRefError, type Options, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { ExpressionError } from '../expressions/expression.js';
import type { TimeBudget } from '../expressions/time-budget.js';
import type { Json, Variables } from '../json.js';
import { isObject } from '../json-values.js';
import { KEYWORDS } from './keywords.js';
import { DossierSchema } from './schema.js';

/** The message completes "The schema cannot be used: …". */
class Unusable extends Error {
  constructor(
    cause: string,
    readonly fix: string,
  ) {
    super(cause);
  }
}

/** `ignored` names the keywords and formats that check nothing, which are often misspelt ones. */
export type Compiled = { schema: DossierSchema; ignored: Set<string> } | { cause: string; fix: string };

export function compileSchema(file: string, text: string, budget: TimeBudget): Compiled {
  try {
    const json = parse(text);
    const ignored = new Set<string>();
    const validate = budget.spend(() => compile(json, ignored));
    return { schema: new DossierSchema(file, json, validate), ignored };
  } catch (error) {
    const { message, fix } = explained(error as Error);
    return { cause: message, fix };
  }
}

function parse(text: string): Variables {
  const json: Json = JSON.parse(text);
  if (!isObject(json)) throw new Unusable('it is no JSON object', 'Begin with {"type": "object", "properties": {}}.');
  if (![json.type ?? 'object'].flat().includes('object'))
    throw new Unusable('its "type" admits no object, which a dossier always is', 'Set "type" to "object".');
  return json;
}

/** `$async` would make every verdict a promise, and so every dossier fit. */
function compile({ $schema, $async: _, ...schema }: Variables, ignored: Set<string>): ValidateFunction {
  const ajv = validatorFor($schema, ignored);
  if (!ajv.validateSchema(schema)) {
    const { instancePath, message } = ajv.errors?.[0] ?? {};
    throw new Unusable(`${instancePath} ${message}`, 'Correct it. If it is written for draft-07, say so in "$schema".');
  }
  const validate = ajv.compile(schema);
  // A `$ref` that leads back to itself shows only when it is followed.
  validate({});
  return validate;
}

function validatorFor(dialect: Json | undefined, ignored: Set<string>): Ajv {
  const draft = `${dialect ?? ''}`.replace(/^https?:\/\/json-schema\.org\/|\/?schema#?$/g, '');
  const Validator = draft === 'draft-07' ? Ajv : draft === 'draft/2020-12' || draft === '' ? Ajv2020 : undefined;
  if (!Validator) {
    throw new Unusable(
      'its "$schema" is neither draft 2020-12 nor draft-07',
      'Write it for one of them, and set "$schema" to "https://json-schema.org/draft/2020-12/schema" or "http://json-schema.org/draft-07/schema#".',
    );
  }
  const warn = (message: string): void => {
    const keyword = /unknown keyword: "(?!x-|\$anchor")(.*)"/.exec(message)?.[1];
    if (keyword !== undefined) ignored.add(`keyword "${keyword}"`);
  };
  const ajv = new Validator({ ...OPTIONS, logger: { log() {}, warn, error() {} } });
  for (const definition of KEYWORDS) ajv.removeKeyword(definition.keyword).addKeyword(definition);
  formats.default(ajv, { keywords: false });
  // The standard lets an unknown format pass, where Ajv would refuse the schema.
  const lenient = new Proxy(ajv.formats, {
    get: (known, name: string) => (Object.hasOwn(known, name) ? known[name] : !!ignored.add(`format "${name}"`)),
  });
  return Object.assign(ajv, { formats: lenient });
}

/** Many patterns escape more than Unicode mode allows, as in `\d{3}\-\d{4}`. */
function regExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

const OPTIONS: Options = {
  allErrors: true,
  passContext: true,
  strict: false,
  strictSchema: 'log',
  // Else every object would have the field "constructor".
  ownProperties: true,
  code: { regExp: Object.assign(regExp, { code: 'regExp' }) },
};

function explained(error: Error): Unusable {
  if (error instanceof Unusable) return error;
  if (error instanceof MissingRefError) {
    return new Unusable(
      `the $ref "${error.missingRef}" leads to nothing in the file`,
      'No other file or address is ever read. Put what it refers to under "$defs", and refer to "#/$defs/name".',
    );
  }
  if (error instanceof ExpressionError) return new Unusable('it takes too long to compile', 'Make it smaller.');
  if (error instanceof RangeError)
    return new Unusable('it is nested too deeply, or a $ref leads in a circle', 'Flatten it, or end the circle.');
  const cause = error.message.replace(/\s+/g, ' ');
  if (error instanceof SyntaxError && /JSON/.test(cause))
    return new Unusable(`it is not JSON: ${cause}`, 'JSON has no comments, single quotes or trailing commas.');
  return new Unusable(cause, 'Correct the schema.');
}
