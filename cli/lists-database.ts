import type { Database } from '../store/database/database.js';
import { DatabaseUnavailable } from '../store/database/errors.js';
import { postgresDriver } from '../store/database/postgres.js';
import { listsSchemaOf, missingListsSetup } from '../store/lists/setup.js';
import type { Site } from './site.js';
import { UsageError } from './usage-error.js';

/** Connects to nothing yet, and is closed with the site's database. */
export function listsOf({ db, settings }: Site): Database {
  // Connections of their own even beside the cases, or a few slow searches would take them all.
  const url = settings.LISTS_DATABASE_URL ?? settings.DATABASE_URL;
  return db.beside(listsSchemaOf(db.namespace), url && postgresDriver(url.href, settings.DATABASE_POOL_SIZE));
}

/** Does not wait for their database: cases run without it. */
export async function checkListsSetUp({ log }: Site, lists: Database): Promise<void> {
  const missing = await missingListsSetup(lists).catch((error) => {
    if (!(error instanceof DatabaseUnavailable)) throw error;
    log.warn(`The lists cannot be reached. Check CASELINE_LISTS_DATABASE_URL. ${error.message}`);
  });
  if (!missing) return;
  throw new UsageError(
    `Schema "${lists.namespace}" is not set up for the lists: ${missing}. Run "caseline setup", with the same CASELINE_LISTS_DATABASE_URL.`,
  );
}
