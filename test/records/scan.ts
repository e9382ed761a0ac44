import type { Database } from '../../store/database/database.js';
import { listsSchemaOf } from '../../store/lists/setup.js';
import { until } from '../support/until.js';

/** The columns, as "table.column", that hold this text in any row: of the namespace, or of its lists. */
export async function columnsWith(db: Database, marker: string): Promise<string[]> {
  const columns = await db.query(
    `select format('%I.%I', table_schema, table_name) as source, table_name || '.' || column_name as name,
            format(case data_type when 'bytea' then 'encode(%I, ''escape'')' else '%I::text' end, column_name) as value
     from information_schema.columns where table_schema in ($1, $2)`,
    [db.namespace, listsSchemaOf(db.namespace)],
  );
  // A dead letter's headers are in base64, where the text looks different at each of three offsets.
  const inBase64 = ['', '.', '..'].map((pad) => btoa(pad + marker).slice(pad ? 4 : 0, -4));
  const pattern = [marker, ...inBase64].map((each) => each.replace(/\W/g, '\\$&')).join('|');
  const looks = columns.map(
    ({ source, name, value }) => `(select '${name}' as name from ${source} where ${value} ~* $1 limit 1)`,
  );
  return (await db.query(looks.join(' union all '), [pattern])).map(({ name }) => name).sort();
}

/** The lists follow a case by way of its events, so they may need a moment. */
export const untilNowhere = (db: Database, marker: string) =>
  until(
    () => columnsWith(db, marker),
    ({ length }) => length === 0,
  );

export const untilListed = (db: Database, marker: string) =>
  until(async () => (await columnsWith(db, marker)).includes('listed_cases.document'));
