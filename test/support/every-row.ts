/** All that a namespace's tables hold, as text. Bytes are shown as text too, so that outbox records can be searched. */
export async function everyRow(db): Promise<string> {
  const tables = await db.query(
    `select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname = $1`,
    [db.namespace],
  );
  const rows = await db.query(tables.map(({ name }) => `select row::text from ${name} as row`).join(' union all '));
  return rows
    .map(({ row }) => row.replace(/\\x([0-9a-f]+)/g, (_, hex) => Buffer.from(hex, 'hex').toString()))
    .join('\n');
}
