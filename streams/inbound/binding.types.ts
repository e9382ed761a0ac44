import type { Variables } from '../../engine/json.js';
import type { Link } from '../../engine/metadata/metadata.js';
import type { KeyFormat, RecordFormat, UpstreamRecord } from './record.types.js';

/** The same for every record, or a function of it. The function returns at once, and null where there is nothing. */
export type Mapping<Result, Value> = Result | ((record: UpstreamRecord<Value>) => Result);

/** Turns the records of another system's topic into messages, signals or new cases. */
export interface InboundBinding<Value = Variables, Name extends string = string, Payload = object> {
  topic: string;
  /** By default `plain`. */
  format?: RecordFormat;
  /** By default `structured` for `debezium` and `outbox`, else `text`. */
  keyFormat?: KeyFormat;
  /** Where to begin: `earliest` (the default), `latest`, or a time such as `2030-01-31T17:00:00Z`. */
  from?: 'earliest' | 'latest' | (string & {});
  /** How long ids are kept to drop repeats. An older record becomes a dead letter. By default 336, two weeks. */
  windowHours?: number;
  /** Whether records without a value go to the filter and the mappings. By default they are passed over. */
  tombstones?: boolean;
  /** By default every record passes. */
  filter?: (record: UpstreamRecord<Value>) => boolean;

  /** By default `message`. */
  kind?: Mapping<'message' | 'signal' | 'start', Value>;
  /** The name of the message or the signal, or the case type to start. By default the record's `type`. */
  name?: Mapping<Name, Value>;
  /** For a start, the business key. By default a CloudEvent's subject, else the record's key; none for a signal. */
  correlationKey?: Mapping<string | number | null, Value>;
  /** For records that name their case. */
  caseId?: Mapping<string | null, Value>;
  /** What tells a repeat. By default the record's own `id`, else its place in the topic. */
  id?: Mapping<string | number | null, Value>;
  /** For a start, the dossier. By default the record's `value`. */
  payload?: Mapping<Payload | null, Value>;
  /** For how many seconds a message or a signal is kept if nothing waits for it yet. */
  ttl?: Mapping<number | null, Value>;
  /** Of the case to start. */
  title?: Mapping<string | null, Value>;
  /** Of the case to start. */
  labels?: Mapping<Record<string, string> | null, Value>;
  /** Of the case to start: user ids by their part in it. */
  people?: Mapping<Record<string, string[]> | null, Value>;
  /** Of the case to start. */
  links?: Mapping<Link[] | null, Value>;
  /** With `low`, the case to start runs in the bulk lane. */
  priority?: Mapping<'normal' | 'low' | null, Value>;
}
