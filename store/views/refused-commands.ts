import { prepared, type Queries } from '../database/database.js';
import { Refusal } from '../refusal.js';
import type { Receipt } from '../requests.js';

/** Throws if the command, which fitted when it was accepted, was refused when its turn came. */
export async function checkNotRefused(db: Queries, { caseId, commandId }: Receipt): Promise<void> {
  const [refused] = await db.query<{ code: string }>(
    prepared(`select step ->> 'code' as code
     from (select steps from caseline.history where case_id = $1 and $2::uuid = any(commands) order by sequence desc limit 1) as ended,
          jsonb_array_elements(steps) as step
     where step ->> 'type' = 'CommandRefused' and step ->> 'commandId' = $2::text`),
    [caseId, commandId],
  );
  if (!refused) return;
  throw new Refusal(
    'COMMAND_REFUSED',
    `The case changed before this had its turn, and refused it (${refused.code}).`,
    'Look at the case as it is now. If this is still wanted, ask for it anew.',
  );
}
