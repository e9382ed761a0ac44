import { readdirSync, readFileSync } from 'node:fs';
import type { Topology } from '../../schemas/topics.js';
import type { Relay } from '../relay/state.js';
import { refuseIf, unless } from './blocks.js';
import { refuseOtherKind } from './relay-statements.js';

/** A folder of SQL files, which apply in the order of their names: all of them or none. */
export interface Migration {
  name: string;
  folder: URL;
}

const namesIn = (folder: URL): string[] => readdirSync(folder).sort();

/** In the order in which they apply. */
export const migrationsIn = (parent: URL): Migration[] =>
  namesIn(parent).map((name) => ({ name, folder: new URL(`${name}/`, parent) }));

const sqlIn = (folder: URL): string =>
  namesIn(folder)
    .map((name) => readFileSync(new URL(name, folder), 'utf8'))
    .join('\n');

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
    refuseIf(
      `(select min(name) from caseline.migrations) <> '${wanted[0]?.name}'`,
      `Schema ${schema} was made by a development build of Caseline, whose tables cannot be upgraded. Choose another CASELINE_NAMESPACE. With "caseline dev", you can delete the data folder instead (.caseline in the project), and its cases with it.`,
    ),
    ...wanted.map(({ name, folder }) =>
      unless(
        `select from caseline.migrations where name = '${name}'`,
        `${sqlIn(folder)}\ninsert into caseline.migrations (name) values ('${name}');`,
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
