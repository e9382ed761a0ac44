import type { Queries } from '../database/database.js';
import { mayBeDeleted } from './horizons.js';

export interface CommandRef {
  caseId: string;
  id: string;
}

/**
 * `known`: its case has applied, refused or kept it, or an operator can see it as a dead letter.
 * `swallowed`: the inbox has it, and its case has no trace of it.
 * `pending`: it has not reached its case.
 * `removed`: it is not in its case's history, and archiving or retention has taken the other places where it might be.
 */
export type CommandFate = 'known' | 'removed' | 'swallowed' | 'pending' | 'no such case';

/** Asks in one statement, so that a command which moves on meanwhile is seen in one place or the other. */
export async function withFates<Ref extends CommandRef>(db: Queries, refs: Ref[]): Promise<[Ref, CommandFate][]> {
  if (refs.length === 0) return [];
  const rows = await db.query<{ fate: CommandFate }>(
    `with ended as materialized (
       select distinct wanted.case_id, id from (select distinct unnest($1::uuid[])) as wanted (case_id),
         lateral (select unnest(commands) as id from caseline.history where case_id = wanted.case_id offset 0) as found
     )
     select case
       when ended.id is not null then 'known'
       when exists (select from caseline.parked_commands where id = asked.id offset 0) then 'known'
       when exists (select from caseline.incidents where case_id = asked.case_id and command ->> 'id' = asked.id::text) then 'known'
       when exists (select from caseline.dead_letters
                    where sha256(key) = sha256(convert_to(asked.case_id::text, 'UTF8')) and status <> 'replayed'
                      and position(convert_to(asked.id::text, 'UTF8') in value) > 0) then 'known'
       else coalesce((
         select case
           when archived_at is not null then 'removed' -- Its incidents and its dead letters are gone.
           when exists (select from caseline.inbox where message_id = asked.id offset 0) then 'swallowed'
           else 'pending' end
         from caseline.cases where id = asked.case_id),
         case when ${mayBeDeleted('asked.id')} then 'removed' else 'no such case' end)
     end as fate
     from unnest($1::uuid[], $2::uuid[]) with ordinality as asked (case_id, id, position)
     left join ended using (case_id, id) order by position`,
    [refs.map(({ caseId }) => caseId), refs.map(({ id }) => id)],
  );
  return rows.map(({ fate }, index) => [refs[index] as Ref, fate]);
}

export const lossBy: Record<Exclude<CommandFate, 'known' | 'removed'>, string> = {
  swallowed: 'is in the inbox, and has left no trace in its case',
  pending: 'has not reached its case',
  'no such case': 'is for a case that does not exist',
};
