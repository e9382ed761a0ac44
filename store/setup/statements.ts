import { readdirSync, readFileSync } from 'node:fs';
import type { Topology } from '../../schemas/topics.js';

export interface Migration {
  name: string;
  file: URL;
}

/** In the order in which they apply. */
export const migrationsIn = (folder: URL): Migration[] =>
  readdirSync(folder)
    .sort()
    .map((name) => ({ name, file: new URL(name, folder) }));

export const migrations: readonly Migration[] = migrationsIn(new URL('../migrations/', import.meta.url));

/**
 * All the SQL that sets a namespace up. `caseline setup` runs it and `--print` shows it, so each statement is
 * atomic, safe to repeat, and needs nothing but psql. Names are safe to inline: the settings allow no quotes in them.
 */
export function setupStatements(namespace: string, topology: Topology, relay: 'debezium' | 'embedded'): string[] {
  const topics = topology.topics.map(({ name }) => `('${name}')`).join(', ');
  return [
    ...schemaStatements(namespace, migrations),
    `insert into caseline.topics (name) values ${topics} on conflict do nothing`,
    ...(relay === 'debezium'
      ? replication(namespace)
      : ['create index if not exists outbox_by_topic on caseline.outbox (topic, seq)']),
    `insert into caseline.relay (name) values ('${relay}') on conflict do nothing`,
  ];
}

export function schemaStatements(schema: string, wanted: readonly Migration[]): string[] {
  return [
    // "if not exists" would demand the right to create schemas even where an administrator has made this one.
    unless(`select from pg_namespace where nspname = '${schema}'`, `create schema "${schema}";`),
    'create table if not exists caseline.migrations (name text primary key, applied_at timestamptz not null default now())',
    ...wanted.map(({ name, file }) =>
      unless(
        `select from caseline.migrations where name = '${name}'`,
        `${readFileSync(file, 'utf8')}\ninsert into caseline.migrations (name) values ('${name}');`,
      ),
    ),
  ];
}

/** The order matters: a slot cannot decode through a younger publication, and sees nothing committed before it. */
function replication(namespace: string): string[] {
  const slot = `select from pg_replication_slots where slot_name = '${namespace}'`;
  return [
    refuseIf(
      `current_setting('wal_level') <> 'logical'`,
      'Debezium needs wal_level = logical. Set it in postgresql.conf and restart PostgreSQL.',
    ),
    refuseIf(
      `exists (${slot} and database is distinct from current_database())`,
      `Replication slot ${namespace} belongs to another database on this server. Choose another CASELINE_NAMESPACE.`,
    ),
    refuseIf(
      `not exists (${slot}) and exists (select from caseline.outbox)`,
      `Replication slot ${namespace} is gone, and the outbox has rows that a new slot would never send.`,
    ),
    unless(
      `select from pg_publication where pubname = '${namespace}'`,
      `create publication "${namespace}" for table caseline.outbox, caseline.heartbeat with (publish = 'insert');`,
    ),
    `select pg_create_logical_replication_slot('${namespace}', 'pgoutput') where not exists (${slot})`,
  ];
}

/** For a site where an administrator owns the tables. Debezium's user also needs the REPLICATION attribute. */
export function grantStatements(namespace: string, users: { caseline?: string; debezium?: string }): string[] {
  const grant = (user: string | undefined, rights: string): string[] => {
    const grantee = user && `"${user.replaceAll('"', '""')}"`;
    return grantee ? [`grant usage on schema "${namespace}" to ${grantee}`, `grant ${rights} to ${grantee}`] : [];
  };
  return [
    ...grant(users.caseline, `select, insert, update, delete on all tables in schema "${namespace}"`),
    ...grant(users.caseline, `execute on all functions in schema "${namespace}"`).slice(1),
    ...grant(users.debezium, `select, insert, delete on "${namespace}".outbox, "${namespace}".heartbeat`),
  ];
}

const unless = (found: string, statements: string): string => when(`not exists (${found})`, statements);

const refuseIf = (condition: string, message: string): string => when(condition, `raise exception '${message}';`);

const when = (condition: string, statements: string): string =>
  `do $setup$ begin if ${condition} then\n${statements}\nend if; end $setup$`;
