import type { FastifySchemaCompiler } from 'fastify';
import Type, { type Static, type TProperties, type TSchema } from 'typebox';
import { Compile } from 'typebox/compile';
import { explain } from '../../store/explain.js';
import { Refusal } from '../../store/refusal.js';

// Camunda's request bodies. As there, a field that is null counts as absent, and one that it does not know is passed over.

const Optionally = <Fields extends TProperties>(fields: Fields) => Type.Partial(Type.Object(fields));

const Name = Type.Refine(
  Type.String({ minLength: 1, maxLength: 255 }),
  (text) => text.isWellFormed() && !text.includes('\0'),
  () => 'must hold neither NUL nor half a character',
);
const Names = Type.Array(Name);
const Count = Type.Integer({ minimum: 0 });
const Duration = Type.Integer({ minimum: 1 });

const TypedValue = Optionally({
  type: Type.String(),
  value: Type.Unknown(),
  valueInfo: Optionally({
    objectTypeName: Type.String(),
    serializationDataFormat: Type.String(),
    transient: Type.Boolean(),
  }),
});
export type TypedValue = Static<typeof TypedValue>;

/** A record's usual pattern would let a name with a line break, and its value, pass unchecked. */
const Typed = Type.Record(Type.String({ pattern: '^[^]*$' }), Type.Union([TypedValue, Type.Null()]));
const variables = { variables: Typed, localVariables: Typed };

const Topic = Type.Object({
  topicName: Name,
  lockDuration: Duration,
  ...Optionally({
    variables: Type.Array(Type.String()),
    localVariables: Type.Boolean(),
    businessKey: Name,
    processDefinitionId: Name,
    processDefinitionIdIn: Names,
    processDefinitionKey: Name,
    processDefinitionKeyIn: Names,
    processDefinitionVersionTag: Name,
    processVariables: Type.Record(Type.String(), Type.Unknown()),
    withoutTenantId: Type.Boolean(),
    tenantIdIn: Names,
    deserializeValues: Type.Boolean(),
    includeExtensionProperties: Type.Boolean(),
  }).properties,
});
export type Topic = Static<typeof Topic>;

const ofWorker = <Required extends TProperties, Others extends TProperties>(required: Required, others: Others) =>
  Type.Object({ workerId: Name, ...required, ...Optionally(others).properties });

export const bodies = {
  fetchAndLock: ofWorker(
    { maxTasks: Count },
    {
      topics: Type.Array(Topic, { maxItems: 1000 }),
      usePriority: Type.Boolean(),
      sorting: Type.Array(Type.Object({ sortBy: Type.Enum(['createTime']), sortOrder: Type.Enum(['asc', 'desc']) })),
      asyncResponseTimeout: Type.Integer({ maximum: 30 * 60_000 }),
    },
  ),
  complete: ofWorker({}, variables),
  failure: ofWorker(
    {},
    { errorMessage: Type.String(), errorDetails: Type.String(), retries: Count, retryTimeout: Count, ...variables },
  ),
  bpmnError: ofWorker({ errorCode: Name }, { errorMessage: Type.String(), ...variables }),
  lock: ofWorker({ lockDuration: Duration }, {}),
  extendLock: ofWorker({ newDuration: Duration }, {}),
  unlock: Optionally({}),
  setVariables: Optionally({ workerId: Name, modifications: Typed, deletions: Type.Array(Type.String()) }),
};
export type FetchBody = Static<typeof bodies.fetchAndLock>;

export const lenientValidator: FastifySchemaCompiler<TSchema> = ({ schema, httpPart = 'body' }) => {
  const validator = Compile(schema);
  return (given) => {
    const value = tidied(schema as Shape, given ?? {});
    if (validator.Check(value)) return { value };
    const fix = "Correct the request. Its fields are those of Camunda 7's REST API.";
    throw new Refusal('REQUEST_INVALID', `${explain(httpPart, validator.Errors(value))}.`, fix);
  };
};

interface Shape {
  type?: string;
  items?: Shape;
  anyOf?: Shape[];
  properties?: Record<string, Shape>;
  patternProperties?: Record<string, Shape>;
}

/** Drops the fields that are null, and reads a scalar that is spelt as another, as Camunda's parser does. */
function tidied({ type, items, anyOf, properties, patternProperties }: Shape, value: unknown): unknown {
  if (anyOf?.[0]) return tidied(anyOf[0], value);
  if (type === 'integer' && typeof value === 'string' && /^-?\d+$/.test(value)) return Number(value);
  if (type === 'integer' && typeof value === 'number') return Math.trunc(value);
  if (type === 'boolean' && (value === 'true' || value === 'false')) return value === 'true';
  if (type === 'string' && typeof value === 'number') return String(value);
  if (Array.isArray(value)) return items ? value.map((item) => tidied(items, item)) : value;
  if (type !== 'object' || typeof value !== 'object' || value === null) return value;
  const [shapeOfAll] = Object.values(patternProperties ?? {});
  const entries = Object.entries(value).flatMap(([name, field]) => {
    const shape = shapeOfAll ?? (field !== null && Object.hasOwn(properties ?? {}, name) && properties?.[name]);
    return shape ? [[name, tidied(shape, field)]] : [];
  });
  return Object.fromEntries(entries);
}
