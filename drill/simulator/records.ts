import type { World } from './world.js';

/** Of the trace, and of every row in every table. Two runs of a seed must agree on it. */
export async function digestOf({ store: { db, lists }, trace }: World): Promise<string> {
  const tables = await db.query<{ name: string }>(
    `select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname in ($1, $2, 'public') order by 1`,
    [db.namespace, lists.namespace],
  );
  const rows = tables.map(({ name }) => `select md5(row::text) as hash from ${name} as row`).join(' union all ');
  const [all] = await db.query<{ digest: string }>(
    `select md5(string_agg(hash, '' order by hash)) as digest from (${rows}) as rows`,
  );
  return trace.update(`${all?.digest}`).digest('hex').slice(0, 16);
}

/** Adds to the tally what the cases have been through. */
export async function tallyHistory({ store: { db }, tally }: World): Promise<void> {
  const rows = await db.query<{ subject: 'elements' | 'incidents' | 'work'; name: string; count: number }>(
    `select subject, name, count(*)::int
     from caseline.history, jsonb_to_recordset(steps) as step (type text, "elementType" text, code text),
          lateral (values ('elements', case when type = 'ElementEntered' then "elementType" end),
                          ('incidents', case when type = 'IncidentRaised' then code end),
                          ('work', case type when 'CaseStarted' then 'cases' when 'CaseCompleted' then 'cases completed'
                                             when 'CommandParked' then 'commands parked' when 'TimerFired' then 'timers fired'
                                             when 'ResultRefused' then 'late results refused' end)) as counted (subject, name)
     where name is not null group by 1, 2`,
  );
  for (const { subject, name, count } of rows) tally.add(subject, name, count);
}

/** Prints the history rows that were written since it was last called. */
export function historyPrinter(world: World): () => Promise<void> {
  const printed = new Set<string>();
  return async () => {
    const rows = await world.store.db.query<{ row: string; steps: object[] }>(
      `select case_id || ' #' || sequence as row, steps from caseline.history order by case_id, sequence`,
    );
    for (const { row, steps } of rows.filter(({ row }) => !printed.has(row))) {
      printed.add(row);
      world.print?.([`    ${row}`, ...steps.map((step) => JSON.stringify(step))].join('\n      '));
    }
  };
}
