import type { Store } from '../store.js';

const casesAtOnce = 1000;

/** Takes deleted cases out of the lists, which may be in another database. Returns whether there may be more. */
export async function unlistDeleted({ db, lists }: Pick<Store, 'db' | 'lists'>): Promise<boolean> {
  const rows = await db.query<{ id: string }>(
    `select case_id as id from caseline.deleted_cases order by case_id limit ${casesAtOnce}`,
  );
  if (rows.length === 0) return false;
  const ids = [rows.map(({ id }) => id)];
  await lists.query('delete from caseline.listed_tasks where case_id = any($1::uuid[])', ids);
  await lists.query('delete from caseline.listed_cases where id = any($1::uuid[])', ids);
  await db.query('delete from caseline.deleted_cases where case_id = any($1::uuid[])', ids);
  return rows.length === casesAtOnce;
}
