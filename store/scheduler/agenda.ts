import { prepared, type Queries } from '../database/database.js';

/** `min` reads one end of an index. For `exists`, PostgreSQL may read the table in the hope of an early match. */
const hasCome = (time: string, rows: string): string => `(select min(${time}) from caseline.${rows}) <= now()`;

/** When a processor may have work of each kind. It may then find that it has none, but never the other way round. */
const signs = {
  dueCases: [
    hasCome('wake_at', 'tasks'),
    hasCome('due_at', 'timers'),
    hasCome('wake_at', 'parked_commands'),
    `exists (select from caseline.pauses, lateral (select from caseline.parked_commands where pause_id = pauses.id limit 1) as held
             where resumed_at is not null)`,
  ].join(' or '),
  startTimers: hasCome('due_at', 'start_timers'),
  batches: `exists (select from caseline.batches where status = 'running')`,
  broadcasts: 'exists (select from caseline.broadcasts)',
  expiredMessages: hasCome('expires_at', `messages where status = 'buffered' and address is not null`),
  archivals: hasCome('try_at', 'archivals'),
  sweeps: hasCome('try_at', 'sweeps'),
};

export type Chore = keyof typeof signs;

const agenda = prepared(`select ${Object.entries(signs).map(([chore, sign]) => `(${sign}) is true as "${chore}"`)}`);

export async function findDueChores(db: Queries): Promise<Record<Chore, boolean>> {
  const [due] = await db.query(agenda);
  return due as Record<Chore, boolean>;
}
