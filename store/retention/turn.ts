import type { Queries } from '../database/database.js';

// The turn only spares double work. Every statement of a pruner is safe beside another's.

/** Takes or prolongs the turn, if no other process has it. Returns how long ago each pruner last finished. */
export async function takeTurn(db: Queries, process: string, ms: number): Promise<Record<string, number> | undefined> {
  const [turn] = await db.query<{ agesMs: Record<string, number> | null }>(
    `update caseline.retention set pruner = $1, turn_ends_at = now() + $2 * interval '1 ms'
     where pruner is null or pruner = $1 or turn_ends_at <= now()
     returning (select jsonb_object_agg(key, extract(epoch from now() - value::timestamptz) * 1000)
                from jsonb_each_text(pruned_at)) as "agesMs"`,
    [process, ms],
  );
  return turn && (turn.agesMs ?? {});
}

export async function giveUpTurn(db: Queries, process: string): Promise<void> {
  await db.query('update caseline.retention set pruner = null, turn_ends_at = null where pruner = $1', [process]);
}

export async function noteFinished(db: Queries, pruners: string[]): Promise<void> {
  if (pruners.length === 0) return;
  await db.query(
    `update caseline.retention
     set pruned_at = pruned_at || (select jsonb_object_agg(name, now()) from unnest($1::text[]) as name)`,
    [pruners],
  );
}
