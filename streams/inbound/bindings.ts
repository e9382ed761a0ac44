import type { Json } from '../../engine/index.js';
import { isObject } from '../../engine/json-values.js';
import { parseJson } from '../../schemas/parse-json.js';
import type { Topology } from '../../schemas/topics.js';
import { idFrom } from '../../store/ids.js';
import { Intent } from '../../store/inbound/intent.js';
import type { Window } from '../../store/inbound/seen.js';
import { atOnce } from '../at-once.js';
import type { Source } from '../feed.js';
import type { InboundBinding } from './binding.types.js';
import type { KeyFormat, RecordFormat, UpstreamRecord } from './record.types.js';

type Upstream = UpstreamRecord<Json>;

/** One topic that is read for messages, signals and starts: `<ns>.inbound`, or one that the project names. */
export interface Binding {
  source: Source;
  format: RecordFormat;
  keyFormat?: KeyFormat;
  window: Window;
  /** Gives the fields of an intent, unchecked, or nothing for a record to pass over. Throws if it cannot. */
  map(record: Upstream): Record<string, unknown> | undefined;
  /** What a record's own id must share with another's to make it a repeat. */
  scopeOf(intent: Intent): string;
}

/** Kafka deletes whole segments, and by default fills one for a week. So a record can outlive its retention by that. */
const segmentHours = 7 * 24;
const kafkaRetentionHours = 7 * 24;

const mappedFields = Object.keys(Intent.properties) as (keyof Intent)[];

export function bindingsOf(
  { inbound }: Topology,
  retentionMs: number,
  declared: Record<string, InboundBinding> = {},
): Binding[] {
  const builtIn: Binding = {
    source: { group: inbound.name, lanes: { normal: inbound } },
    format: 'plain',
    window: { binding: 'inbound', hours: retentionMs / 3_600_000 + segmentHours },
    map: ({ value, isTombstone }) => (isTombstone ? undefined : fieldsIn(value)),
    // Its producers do not know of each other's ids.
    scopeOf: ({ kind, name, correlationKey = null, caseId = null }) => idFrom(kind, name, correlationKey, caseId),
  };
  const others = Object.entries(declared as Record<string, InboundBinding<Json>>).map(([name, config]): Binding => {
    const { topic, format = 'plain', from = 'earliest', windowHours = kafkaRetentionHours + segmentHours } = config;
    return {
      source: {
        group: `${inbound.name}.${name}`,
        lanes: { normal: { name: topic } },
        from: from === 'earliest' ? 'earliest' : from === 'latest' ? 'latest' : new Date(from),
      },
      format,
      keyFormat: config.keyFormat,
      window: { binding: `inbound:${name}`, hours: windowHours },
      map: (record) => mapBy(config, record),
      scopeOf: () => '',
    };
  });
  return [builtIn, ...others];
}

function fieldsIn(value: Json): Record<string, unknown> {
  if (!isObject(value)) throw new Error('The record is no object. It needs at least a "name".');
  // In Avro these come as JSON text.
  const parsed = (field: string, given = value[field]): unknown =>
    typeof given === 'string' ? naming(field, () => parseJson(given)) : given;
  return { ...value, payload: parsed('payload'), links: parsed('links') };
}

function mapBy(config: InboundBinding<Json>, record: Upstream): Record<string, unknown> | undefined {
  const { filter = () => true, tombstones = false } = config;
  if ((record.isTombstone && !tombstones) || !call('filter', filter, record)) return undefined;
  const fields: Record<string, unknown> = {};
  for (const field of mappedFields) {
    const mapping = config[field];
    if (mapping === undefined) continue;
    fields[field] =
      typeof mapping === 'function' ? call(field, mapping as (record: Upstream) => unknown, record) : mapping;
  }
  // A signal with a key reaches only that key's cases, and most topics have a key for other reasons.
  const needsKey = fields.kind !== 'signal' && !fields.caseId && !('correlationKey' in fields);
  const correlationKey = needsKey ? record.event?.subject || keyOf(record) : null;
  return { name: record.type, id: record.id, correlationKey, payload: record.value, ...fields };
}

function keyOf({ key, keyBytes }: Upstream): string | null {
  if (key !== null || keyBytes === null) return key || null;
  throw new Error('Its key is no UTF-8 text. Set "keyFormat" to "structured" or "integer", or map "correlationKey".');
}

function call(field: string, mapping: (record: Upstream) => unknown, record: Upstream): unknown {
  const result = naming(field, () => atOnce(mapping(record)));
  if (result !== undefined) return result;
  // Most likely a misspelt field. The record would be passed over, or go astray, in silence.
  throw new Error(
    `"${field}" gave undefined. Return ${field === 'filter' ? 'true or false' : 'null if there is none'}.`,
  );
}

function naming(field: string, work: () => unknown): unknown {
  try {
    return work();
  } catch (cause) {
    throw new Error(`"${field}" failed: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}
