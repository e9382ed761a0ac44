import { commandTopicsOf, lanes, topologyFrom } from '../../schemas/topics.js';
import { type Command, fromRecord } from '../commands.js';
import { topicsSetUp } from '../setup/checks.js';
import type { Store } from '../store.js';

export interface OutboxPage {
  commands: Command[];
  /** The tasks of which a pool is told. */
  taskIds: string[];
}

const [rowsPerPage, bytesPerPage] = [5000, 16 * 1024 * 1024];

/** Reads what the outbox has kept for the processor or, given cases, all that it has for them. Each page is a short read. */
export async function* pagesOfOutbox({ db, codec }: Store, caseIds?: string[]): AsyncGenerator<OutboxPage> {
  // Every pool's topics, also where the checker runs without the project's config.
  const topology = topologyFrom(db.namespace, await topicsSetUp(db));
  const commandTopics = commandTopicsOf(topology);
  const taskTopics = [...topology.pools.values()].flatMap((pool) => lanes.map((lane) => pool.lanes[lane].name));
  const [newest] = await db.query<{ seq: string | null }>('select max(seq)::text as seq from caseline.outbox');

  for (let after = '0'; ; ) {
    const [end] = await db.query<{ seq: string | null }>(
      `select max(seq)::text as seq from (
         select seq, sum(bytes) over (order by seq) as bytes_so_far from (
           select seq, octet_length(payload) as bytes from caseline.outbox where seq > $1 and seq <= $2
           order by seq limit ${rowsPerPage}) as page
       ) as weighed where bytes_so_far <= ${bytesPerPage}`,
      [after, newest?.seq],
    );
    if (!end?.seq) return;
    const rows = await db.query<{ topic: string; payload: Uint8Array }>(
      `select topic, payload from caseline.outbox
       where seq > $1 and seq <= $2 and topic = any($3::text[]) and ($4::text[] is null or key in (select unnest($4)))`,
      [after, end.seq, caseIds ? [...commandTopics, ...taskTopics] : commandTopics, caseIds],
    );
    const page: OutboxPage = { commands: [], taskIds: [] };
    // What cannot be read becomes a dead letter, and whatever waits for it is found from the side of its case.
    for (const { topic, payload } of rows) {
      if (commandTopics.includes(topic)) {
        const decoded = await codec.decode('command', Buffer.from(payload));
        const command = 'fault' in decoded ? decoded : fromRecord(decoded.record);
        if ('record' in command) page.commands.push(command.record);
      } else {
        const decoded = await codec.decode('task', Buffer.from(payload));
        if ('record' in decoded) page.taskIds.push(decoded.record.taskId);
      }
    }
    yield page;
    after = end.seq;
  }
}
