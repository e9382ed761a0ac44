import type { FaultCode } from '../schemas/codec.js';
import { idFrom } from './ids.js';
import { addToOutbox } from './outbox.js';
import { storableText } from './storable.js';
import type { Store } from './store.js';

export interface DeadLetter {
  topic: string;
  partition: number;
  offset: string;
  key: Buffer | null;
  value: Buffer | null;
  code: FaultCode;
  cause: string;
}

const excerptBytes = 1024;

/** Keeps each record whole and announces it on the dead-letter topic: once, however often it is delivered. */
export async function keepDeadLetters({ db, codec, topology }: Store, letters: DeadLetter[]): Promise<void> {
  const rows = letters.map(({ topic, partition, offset, key, value, code, cause }) => {
    const encoded = value?.toString('base64') ?? null;
    return {
      // The value counts too, because a topic that is made anew uses its offsets again.
      id: idFrom(topic, partition, offset, encoded),
      topic,
      partition,
      offset,
      key: key === null ? null : storableText(key.toString(), 1000),
      code,
      cause: storableText(cause, 2000),
      encoded,
    };
  });

  await db.transaction(async (tx) => {
    const added = await tx.query<{ id: string }>(
      `insert into caseline.dead_letters (id, topic, partition, "offset", key, code, cause, value, created_at)
       select id, topic, partition, "offset", key, code, cause, decode(encoded, 'base64'), now()
       from jsonb_to_recordset($1::jsonb)
         as letter (id uuid, topic text, partition int, "offset" bigint, key text, code text, cause text, encoded text)
       order by id on conflict do nothing returning id`,
      [JSON.stringify(rows)],
    );
    const unseen = new Set(added.map(({ id }) => id));
    const announcements = rows.flatMap((row, index) => {
      if (!unseen.delete(row.id)) return [];
      const excerpt = letters[index]?.value?.subarray(0, excerptBytes) ?? null;
      const payload = codec.encode(topology.deadLetters, { ...row, excerpt, at: tx.now.getTime() });
      return { topic: topology.deadLetters.name, key: row.id, payload };
    });
    await addToOutbox(tx, announcements);
  });
}
