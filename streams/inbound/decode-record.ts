import type { Json } from '../../engine/index.js';
import { isObject } from '../../engine/json-values.js';
import { type Codec, type Decoded, namesSchema } from '../../schemas/codec.js';
import type { Store } from '../../store/store.js';
import type { Delivery } from '../feed.js';
import { formats, type Headers, isBinaryCloudEvent, withoutConnectSchema } from './formats.js';
import type { KeyFormat, RecordFormat, UpstreamRecord } from './record.types.js';

/** A record may be this many times as large as a payload: a change event has two rows, and perhaps their schema. */
const wrappingAllowance = 4;

const utf8 = new TextDecoder();

/** Returns a fault for a record that will never decode. Throws only if the registry cannot be asked: try again then. */
export async function decodeRecord(
  { codec, policy }: Pick<Store, 'codec' | 'policy'>,
  delivery: Delivery,
  format: RecordFormat,
  keyFormat: KeyFormat = format === 'debezium' || format === 'outbox' ? 'structured' : 'text',
): Promise<Decoded<UpstreamRecord<Json>>> {
  const { topic, partition, offset, timestamp, key, value } = delivery;
  const bytes = (key?.length ?? 0) + (value?.length ?? 0);
  const limit = wrappingAllowance * policy.limits.dossierBytes;
  if (bytes > limit) {
    const fix = 'Send documents as links, or raise CASELINE_MAX_DOSSIER_BYTES.';
    return { code: 'TOO_LARGE', fault: `The record takes ${bytes} bytes, and the limit is ${limit}. ${fix}` };
  }

  const headers = Object.fromEntries(Object.entries(delivery.headers).map(([name, raw]) => [name, raw.toString()]));
  const hasEventInHeaders = format === 'cloudevents' && isBinaryCloudEvent(headers);
  const decoded = await (hasEventInHeaders ? decodeEventData(codec, value, headers) : codec.decodeAsJson(value));
  if ('fault' in decoded) return decoded;
  const isTombstone = value === null && !hasEventInHeaders;
  const keyText = key && (await keyAsText(codec, key, keyFormat));
  const common = {
    topic,
    partition,
    offset,
    timestamp: new Date(timestamp),
    key: keyText,
    keyBytes: key,
    headers,
    isTombstone,
  };
  try {
    return { record: { ...common, ...formats[isTombstone ? 'plain' : format](decoded.record as Json, headers) } };
  } catch (error) {
    return { fault: (error as Error).message };
  }
}

/** Only a binary CloudEvent says what its value is, and may have none, or text. */
async function decodeEventData(codec: Codec, value: Buffer | null, headers: Headers): Promise<Decoded<unknown>> {
  if (!value?.length) return { record: null };
  const isText = !namesSchema(value) && /^text\/|xml/i.test(headers['content-type'] ?? '');
  return isText ? { record: value.toString() } : codec.decodeAsJson(value);
}

/** Never a fault: a key that is only there to choose the partition may be anything. */
async function keyAsText(codec: Codec, key: Buffer, format: KeyFormat): Promise<string | null> {
  if (format === 'integer' && key.length === 4) return `${key.readInt32BE()}`;
  if (format === 'integer' && key.length === 8) return `${key.readBigInt64BE()}`;
  // Bare text stays as it is, even where it would pass for a JSON number.
  if (format === 'structured' && (namesSchema(key) || /^["{]/.test(key.toString('latin1', 0, 1)))) {
    const decoded = await codec.decodeAsJson(key);
    const text = 'record' in decoded ? textOf(withoutConnectSchema(decoded.record as Json)) : undefined;
    if (text !== undefined) return text;
  }
  const text = utf8.decode(key);
  return /[\p{Cc}\ufffd]/u.test(text) ? null : text;
}

function textOf(key: Json): string | undefined {
  const fields = isObject(key) ? Object.values(key) : [];
  const plain = fields.length === 1 ? fields[0] : key;
  try {
    return typeof plain === 'string' ? plain : JSON.stringify(plain);
  } catch {
    // It is nested too deeply. An error from here would pass for an outage, and hold the partition up for ever.
    return undefined;
  }
}
