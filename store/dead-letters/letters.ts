import { storableText } from '../../engine/storable.js';
import type { FaultCode } from '../../schemas/codec.js';
import type { Transaction } from '../database/database.js';
import { idFrom } from '../ids.js';
import { addToOutbox } from '../outbox.js';
import type { Store } from '../store.js';

export const letterStatuses = [
  'open',
  /** An operator has asked for its replay. */
  'replaying',
  'replayed',
  'discarded',
] as const;
export type LetterStatus = (typeof letterStatuses)[number];

/** A record as it was read from its topic. */
export interface TopicRecord {
  topic: string;
  partition: number;
  offset: string;
  /** In milliseconds, by the producer's clock or the broker's. */
  timestamp: number;
  key: Buffer | null;
  /** Of several with one name, the last. */
  headers: Record<string, Buffer>;
  value: Buffer | null;
  /** Why a whole batch could not be read. This record stands for it, and has its bytes as value. */
  unreadable?: string;
}

export interface DeadLetter {
  record: TopicRecord;
  code: FaultCode;
  cause: string;
}

const excerptBytes = 1024;
/** Compressed batches can unpack to more than PostgreSQL takes in one parameter. */
const statementBytes = 16 * 1024 * 1024;

/** Time and value count too, because a topic that is made anew uses its offsets again. */
export const letterIdOf = (group: string, { topic, partition, offset, timestamp, value }: TopicRecord): string =>
  idFrom(group, topic, partition, offset, timestamp, base64Of(value));

export const storableCause = (cause: string): string => storableText(cause, 2000);

/** Keeps each record whole and announces it on the dead-letter topic: once, however often it is delivered. */
export async function keepDeadLetters(store: Store, group: string, letters: DeadLetter[]): Promise<void> {
  const { db, codec, topology } = store;
  if (letters.length > 1 && letters.reduce((sum, { record }) => sum + bytesOf(record), 0) > statementBytes) {
    const half = Math.ceil(letters.length / 2);
    await keepDeadLetters(store, group, letters.slice(0, half));
    return keepDeadLetters(store, group, letters.slice(half));
  }
  const identified = letters.map((letter) => ({
    ...letter,
    id: letterIdOf(group, letter.record),
    cause: storableCause(letter.cause),
  }));
  await db.transaction(async (tx) => {
    const added = await insertLetters(tx, group, identified);
    const announcements = identified.flatMap(({ id, record, code, cause }) => {
      if (!added.delete(id)) return [];
      const { topic, partition, offset } = record;
      const key = record.key && storableText(record.key.toString(), 1000);
      const excerpt = record.value?.subarray(0, excerptBytes) ?? null;
      const announcement = { id, group, topic, partition, offset, key, code, cause, excerpt, at: tx.now.getTime() };
      return { topic: topology.deadLetters.name, key: id, payload: codec.encode(topology.deadLetters, announcement) };
    });
    await addToOutbox(tx, announcements);
  });
  store.hints.emit('sent');
}

async function insertLetters(
  tx: Transaction,
  group: string,
  letters: (DeadLetter & { id: string })[],
): Promise<Set<string>> {
  const rows = letters.map(({ record: { key, headers, value, unreadable, ...origin }, ...letter }) => ({
    ...origin,
    ...letter,
    key: base64Of(key),
    headers: JSON.stringify(
      Object.fromEntries(Object.entries(headers).map(([name, bytes]) => [name, base64Of(bytes)])),
    ),
    value: base64Of(value),
    unreadable: unreadable && storableCause(unreadable),
  }));
  const added = await tx.query<{ id: string }>(
    `insert into caseline.dead_letters (id, consumer_group, topic, partition, "offset", "timestamp", key, headers, value,
                                        unreadable, code, cause, created_at)
     select id, $1, topic, partition, "offset", "timestamp", decode(key, 'base64'), headers, decode(value, 'base64'),
            unreadable, code, cause, now()
     from jsonb_to_recordset($2::jsonb) as letter (id uuid, topic text, partition int, "offset" bigint,
       "timestamp" float8, key text, headers text, value text, unreadable text, code text, cause text)
     on conflict do nothing returning id`,
    [group, JSON.stringify(rows)],
  );
  return new Set(added.map(({ id }) => id));
}

/** Those of the records that this group has set aside before. What becomes of them is for an operator to say. */
export async function findLettered<Read extends TopicRecord>(
  { db }: Store,
  group: string,
  records: Read[],
): Promise<Set<Read>> {
  const byId = records.map((record) => ({ record, id: letterIdOf(group, record) }));
  const found = await db.query<{ id: string }>('select id from caseline.dead_letters where id = any($1::uuid[])', [
    byId.map(({ id }) => id),
  ]);
  const ids = new Set(found.map(({ id }) => id));
  return new Set(byId.flatMap(({ record, id }) => (ids.has(id) ? [record] : [])));
}

export interface LetterSurvey {
  /** The latest timestamp among their records. No later record is one of them. */
  latest: number;
  hasReplays: boolean;
}

export async function surveyLetters({ db }: Store, group: string): Promise<LetterSurvey> {
  const [survey] = await db.query<LetterSurvey>(
    `select coalesce(max("timestamp"), '-infinity') as latest,
            exists (select from caseline.dead_letters where consumer_group = $1 and status = 'replaying') as "hasReplays"
     from caseline.dead_letters where consumer_group = $1`,
    [group],
  );
  return survey as LetterSurvey;
}

export const recordColumns = `topic, partition, "offset"::text, "timestamp", key, headers, value, unreadable`;

export type RecordRow = Omit<TopicRecord, 'headers' | 'unreadable'> & { headers: string; unreadable: string | null };

export function recordOf({ key, headers, value, unreadable, ...origin }: RecordRow): TopicRecord {
  const encoded = Object.entries<string>(JSON.parse(headers));
  return {
    ...origin,
    key: key && Buffer.from(key),
    headers: Object.fromEntries(encoded.map(([name, text]) => [name, Buffer.from(text, 'base64')])),
    value: value && Buffer.from(value),
    unreadable: unreadable ?? undefined,
  };
}

const bytesOf = ({ key, headers, value }: TopicRecord): number =>
  [key, value, ...Object.values(headers)].reduce((sum, bytes) => sum + (bytes?.length ?? 0), 0);

const base64Of = (bytes: Buffer | null): string | null => bytes?.toString('base64') ?? null;
