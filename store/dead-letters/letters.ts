import type { FaultCode } from '../../schemas/codec.js';
import type { Transaction } from '../database/database.js';
import { idFrom } from '../ids.js';
import { addToOutbox } from '../outbox.js';
import { storableText } from '../storable.js';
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
export interface KeptRecord {
  topic: string;
  partition: number;
  offset: string;
  timestamp: number;
  key: Buffer | null;
  headers: Record<string, Buffer>;
  value: Buffer | null;
  unreadable?: string;
}

export interface DeadLetter {
  record: KeptRecord;
  code: FaultCode;
  cause: string;
}

const excerptBytes = 1024;

/** The value counts too, because a topic that is made anew uses its offsets again. */
export const letterIdOf = (group: string, { topic, partition, offset, value }: KeptRecord): string =>
  idFrom(group, topic, partition, offset, base64Of(value));

export const storableCause = (cause: string): string => storableText(cause, 2000);

/** Keeps each record whole and announces it on the dead-letter topic: once, however often it is delivered. */
export function keepDeadLetters({ db, codec, topology }: Store, group: string, letters: DeadLetter[]): Promise<void> {
  const identified = letters.map((letter) => ({
    ...letter,
    id: letterIdOf(group, letter.record),
    cause: storableCause(letter.cause),
  }));
  return db.transaction(async (tx) => {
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
       "timestamp" numeric, key text, headers text, value text, unreadable text, code text, cause text)
     on conflict do nothing returning id`,
    [group, JSON.stringify(rows)],
  );
  return new Set(added.map(({ id }) => id));
}

/** Those of the records that this group has set aside before. What becomes of them is for an operator to say. */
export async function findLettered<Read extends KeptRecord>(
  { db }: Store,
  group: string,
  records: Read[],
): Promise<Set<Read>> {
  const spans = new Map<string, { topic: string; partition: number; first: string; last: string }>();
  for (const { topic, partition, offset } of records) {
    const { first = offset, last = offset } = spans.get(`${topic} ${partition}`) ?? {};
    const [lowest, highest] = [
      BigInt(offset) < BigInt(first) ? offset : first,
      BigInt(offset) > BigInt(last) ? offset : last,
    ];
    spans.set(`${topic} ${partition}`, { topic, partition, first: lowest, last: highest });
  }
  const found = await db.query<{ id: string }>(
    `select id from jsonb_to_recordset($2::jsonb) as span (topic text, partition int, first bigint, last bigint), lateral (
       select id from caseline.dead_letters
       where consumer_group = $1 and topic = span.topic and partition = span.partition and "offset" between first and last
       offset 0 -- Span by span through the index, whatever the statistics say.
     ) as letter`,
    [group, JSON.stringify([...spans.values()])],
  );
  const ids = new Set(found.map(({ id }) => id));
  return new Set(ids.size === 0 ? [] : records.filter((record) => ids.has(letterIdOf(group, record))));
}

export const recordColumns = `topic, partition, "offset"::text, "timestamp"::float8, key, headers, value, unreadable`;

export type RecordRow = Omit<KeptRecord, 'headers' | 'unreadable'> & { headers: string; unreadable: string | null };

export function recordOf({
  topic,
  partition,
  offset,
  timestamp,
  key,
  headers,
  value,
  unreadable,
}: RecordRow): KeptRecord {
  const encoded = Object.entries<string>(JSON.parse(headers));
  return {
    topic,
    partition,
    offset,
    timestamp,
    key: key && Buffer.from(key),
    headers: Object.fromEntries(encoded.map(([name, text]) => [name, Buffer.from(text, 'base64')])),
    value: value && Buffer.from(value),
    unreadable: unreadable ?? undefined,
  };
}

const base64Of = (bytes: Buffer | null): string | null => bytes?.toString('base64') ?? null;
