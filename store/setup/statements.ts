import { readdirSync, readFileSync } from 'node:fs';
import type { Topology } from '../../schemas/topics.js';
import type { Relay } from '../relay/state.js';
import { unless } from './blocks.js';
import { refuseOtherKind } from './relay-statements.js';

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
 * The SQL that sets a namespace up, but for its relay's. `caseline setup` runs it and `--print` shows it, so each statement is
 * atomic, safe to repeat, and needs nothing but psql. Names are safe to inline: the settings allow no quotes in them.
 */
export function setupStatements(namespace: string, topology: Topology, relay: Relay): string[] {
  const topics = topology.topics.map(({ name }) => `('${name}')`).join(', ');
  return [
    ...schemaStatements(namespace, migrations),
    refuseOtherKind(namespace, relay),
    `insert into caseline.topics (name) values ${topics} on conflict do nothing`,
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
