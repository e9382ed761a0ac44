// A slot hears only of what is in its publication at each commit, and PostgreSQL tells nobody of what it leaves out.
// So the slot is lost once its publication has been tampered with, even if that has since been put back.

/** SQL for the ids of the publication's entries. A table that is taken out and added again gets a new one. */
const entriesOf = (namespace: string): string =>
  `array(select entry.oid from pg_publication_rel as entry join pg_publication on pg_publication.oid = prpubid
         where pubname = '${namespace}' and pubinsert order by 1)`;

/** Runs just before the slot is made. */
export const notePublication = (namespace: string): string =>
  `update caseline.recovery set published = ${entriesOf(namespace)};`;

/** SQL for a row of `pg_replication_slots`. */
export const slotIsLost = (namespace: string): string =>
  `(wal_status = 'lost' or (select published <> ${entriesOf(namespace)} from caseline.recovery)) is true`;

export const publishesAll = (namespace: string): string =>
  `(select count(*) = 2 from pg_publication join pg_publication_tables using (pubname)
    where pubname = '${namespace}' and pubinsert and rowfilter is null
      and schemaname = '${namespace}' and tablename in ('outbox', 'heartbeat'))`;
