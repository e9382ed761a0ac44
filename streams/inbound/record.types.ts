import type { Json, Variables } from '../../engine/json.js';

/**
 * What is wrapped around the data. JSON, and Avro or JSON Schema from the registry, are told apart by their first byte.
 * - `plain`: nothing.
 * - `cloudevents`: a CloudEvent, in binary or structured mode.
 * - `debezium`: a change event.
 * - `outbox`: what Debezium's outbox event router sends.
 */
export type RecordFormat = 'plain' | 'cloudevents' | 'debezium' | 'outbox';

/**
 * How a key becomes text.
 * - `text`: it is UTF-8.
 * - `integer`: as Java writes an Integer or a Long.
 * - `structured`: JSON or the registry's wire format. One field gives that field, and several give their JSON.
 */
export type KeyFormat = 'text' | 'integer' | 'structured';

/** A record of another system's topic, decoded. */
export interface UpstreamRecord<Value = Variables> {
  topic: string;
  partition: number;
  offset: string;
  timestamp: Date;
  /** Null if it has none, or one that does not fit the `keyFormat`. */
  key: string | null;
  keyBytes: Uint8Array | null;
  headers: Record<string, string>;
  /** The data without its wrapping: a CloudEvent's data, a row after its change or before its deletion. */
  value: Value;
  /** Then `value` is null. */
  isTombstone: boolean;
  /** The record's own id, if its format has one. */
  id?: string;
  /** What happened, if the format says: a CloudEvent's or an outbox record's type, or such as `orders.updated`. */
  type?: string;
  /** A CloudEvent's attributes, with its extensions. */
  event?: { id: string; source: string; type: string; subject?: string; [attribute: string]: Json | undefined };
  /** The rest of a change event. */
  change?: { operation: ChangeOperation; table: string; before: Value | null; after: Value | null; source: Variables };
}

/** A row is `read` in a snapshot. */
export type ChangeOperation = 'created' | 'updated' | 'deleted' | 'read' | 'truncated';
