/** All that a namespace's tables hold, as text. Bytes are shown as text too, so that outbox records can be searched. */
export async function everyRow(db): Promise<string> {
  const tables = await db.query(
    // A partition is read through its parent, since it may be dropped at any moment.
    `select format('%I.%I', nspname, relname) as name from pg_class join pg_namespace on pg_namespace.oid = relnamespace
     where nspname = $1 and relkind in ('r', 'p') and not relispartition`,
    [db.namespace],
  );
  const rows = await db.query(tables.map(({ name }) => `select row::text from ${name} as row`).join(' union all '));
  return rows
    .map(({ row }) => row.replace(/\\x([0-9a-f]+)/g, (_, hex) => Buffer.from(hex, 'hex').toString()))
    .join('\n');
}
