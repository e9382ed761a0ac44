import type { Database } from '../database/database.js';
import { digestOf } from '../digest.js';
import { missingMigration } from '../setup/checks.js';
import { migrationsIn, schemaStatements } from '../setup/statements.js';
import { sortKeyIn } from './sort-keys.js';

const migrations = migrationsIn(new URL('migrations/', import.meta.url));

const longestName = 63;
const tagOf = (text: string): string => digestOf(text).slice(0, 12);

/** No namespace has a hyphen. PostgreSQL would cut a long name, perhaps down to the namespace's own. */
export function listsSchemaOf(namespace: string): string {
  const name = `${namespace}-lists`;
  return name.length <= longestName ? name : `${namespace.slice(0, 44)}-${tagOf(namespace)}-lists`;
}

/** Like `setupStatements`. The settings allow no quotes in a label's name. */
export function listsStatements(schema: string, indexedLabels: readonly string[] = []): string[] {
  const indexes = indexedLabels.flatMap((label) =>
    ['listed_cases', 'listed_tasks'].map(
      (table) =>
        `create index if not exists ${table}_by_${tagOf(label)} on caseline.${table} (${sortKeyIn(`'label.${label}'`)}, id)`,
    ),
  );
  // The planner knows nothing of a new index's values until then.
  const statistics = indexes.length > 0 ? ['analyze caseline.listed_cases, caseline.listed_tasks'] : [];
  return [...schemaStatements(schema, migrations), ...indexes, ...statistics];
}

export const missingListsSetup = (lists: Database): Promise<string | undefined> => missingMigration(lists, migrations);
