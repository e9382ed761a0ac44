import type { Json, Variables } from '../../engine/index.js';
import { isObject } from '../../engine/json-values.js';
import { parseJson } from '../../schemas/parse-json.js';
import { idFrom } from '../../store/ids.js';
import type { ChangeOperation, RecordFormat, UpstreamRecord } from './record.types.js';

export type Headers = UpstreamRecord['headers'];
type Unwrapped = Pick<UpstreamRecord<Json>, 'value' | 'id' | 'type' | 'event' | 'change'>;

/** Throws if the value is not in its format. */
type Unwrap = (value: Json, headers: Headers) => Unwrapped;

const textOr = (value: Json | undefined, otherwise: string): string => (typeof value === 'string' ? value : otherwise);

/** Kafka Connect's JSON converter puts a schema beside each key and value, unless it is told not to. */
export function withoutConnectSchema(value: Json): Json {
  const isWrapped =
    isObject(value) &&
    Object.keys(value).sort().join() === 'payload,schema' &&
    (value.schema === null || (isObject(value.schema) && 'type' in value.schema));
  return isWrapped ? (value.payload as Json) : value;
}

/** A structured one may have its attributes as headers too, so its content type decides. */
export const isBinaryCloudEvent = (headers: Headers): boolean =>
  'ce_specversion' in headers && !/^application\/cloudevents/i.test(headers['content-type'] ?? '');

const cloudevents: Unwrap = (value, headers) => {
  const inHeaders = Object.entries(headers).flatMap(([name, text]) =>
    name.startsWith('ce_') ? [[name.slice(3), text]] : [],
  );
  const binary = { ...Object.fromEntries(inHeaders), data: value };
  const { data, data_base64, ...event }: Variables = isBinaryCloudEvent(headers)
    ? binary
    : isObject(value)
      ? value
      : {};
  const missing = ['specversion', 'id', 'source', 'type'].find(
    (name) => !event[name] || typeof event[name] !== 'string',
  );
  if (missing)
    throw new Error(`It is no CloudEvent: it has no "${missing}", as a field or as the header ce_${missing}.`);
  const packsJson = typeof data_base64 === 'string' && /json/i.test(textOr(event.datacontenttype, ''));
  return {
    value: packsJson ? (parseJson(Buffer.from(data_base64, 'base64')) as Json) : (data ?? data_base64 ?? null),
    // An id is unique only within its source.
    id: `${event.source} ${event.id}`,
    type: event.type as string,
    event: event as Unwrapped['event'],
  };
};

const operations = new Map<unknown, ChangeOperation>([
  ['c', 'created'],
  ['u', 'updated'],
  ['d', 'deleted'],
  ['r', 'read'],
  ['t', 'truncated'],
]);

const debezium: Unwrap = (value) => {
  const envelope = withoutConnectSchema(value);
  const { op, source, before = null, after = null } = isObject(envelope) ? envelope : ({} as Variables);
  const operation = operations.get(op);
  if (!operation || !isObject(source)) {
    throw new Error('It is no Debezium change event: it needs "op" and "source". If it was flattened, use "plain".');
  }
  const table = textOr(source.table ?? source.collection, 'unknown');
  // A connector that restarts sends a change again, from the same place in the log. Only these fields may differ then.
  const { version, sequence, snapshot, ...place } = source;
  return {
    value: after ?? before,
    id: idOfChange([place, op, before, after]),
    type: `${table}.${operation}`,
    change: { operation, table, before, after, source },
  };
};

function idOfChange(parts: unknown[]): string {
  try {
    return idFrom(JSON.stringify(parts));
  } catch (cause) {
    throw new Error('The change event is nested too deeply. Leave that column out of the connector.', { cause });
  }
}

const outbox: Unwrap = (value, { id, type, eventType }) => {
  if (!id) throw new Error('It is no outbox record: it has no header "id", which the event router always adds.');
  const payload = withoutConnectSchema(value);
  // A JSON column arrives as a string, unless the router expands it.
  const isJsonText = typeof payload === 'string' && /^\s*[[{]/.test(payload);
  return { value: isJsonText ? (parseJson(payload) as Json) : payload, id, type: type ?? eventType };
};

export const formats: Record<RecordFormat, Unwrap> = {
  plain: (value) => ({ value: withoutConnectSchema(value) }),
  cloudevents,
  debezium,
  outbox,
};
