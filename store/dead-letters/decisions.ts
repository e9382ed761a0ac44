import type { Transaction } from '../database/database.js';
import { Refusal } from '../refusal.js';
import type { Request } from '../requests.js';
import type { DeadLetterView } from '../shapes/dead-letters.js';
import { type LetterFilter, lettersMatching, readLetterSummary } from '../views/dead-letters.js';
import type { Selection } from '../views/page.js';
import type { LetterStatus } from './letters.js';

export type Decision = 'replay' | 'discard';

/** What an operator can decide. A discard can be taken back, and so can a replay that no process has begun. */
export const decisions: Record<Decision, { from: LetterStatus[]; to: LetterStatus }> = {
  replay: { from: ['open', 'discarded'], to: 'replaying' },
  discard: { from: ['open', 'replaying'], to: 'discarded' },
};

export function decideOnLetter(actor: string, decision: Decision, id: string): Request<DeadLetterView> {
  return {
    async perform({ tx }) {
      const count = await decide(tx, actor, decision, { sql: 'caseline.dead_letters where id = $1', parameters: [id] });
      const letter = await readLetterSummary(tx, id);
      if (count > 0) return letter;
      const state = letter.status === 'replaying' ? 'is being replayed' : `was ${letter.status}`;
      throw new Refusal('DEAD_LETTER_NOT_OPEN', `Dead letter ${id} ${state}.`, 'Read it to see where it stands.');
    },
  };
}

export function decideOnLetters(actor: string, decision: Decision, filter: LetterFilter): Request<{ count: number }> {
  return {
    apart: 'slow',
    perform: async ({ tx }) => ({ count: await decide(tx, actor, decision, lettersMatching(filter)) }),
  };
}

async function decide(
  tx: Transaction,
  actor: string,
  decision: Decision,
  { sql, parameters }: Selection,
): Promise<number> {
  const { from, to } = decisions[decision];
  const [by, status, allowed] = [1, 2, 3].map((offset) => `$${parameters.length + offset}`);
  const [changed] = await tx.query<{ count: number }>(
    `with changed as (
       update caseline.dead_letters
       set status = ${status}, changed_by = ${by}, changed_at = now(), lease_ends_at = null
       where id in (select id from ${sql}) and status = any(${allowed}::text[]) and coalesce(lease_ends_at <= now(), true)
       returning 1
     )
     select count(*)::int from changed`,
    [...parameters, actor, to, from],
  );
  return changed?.count ?? 0;
}
