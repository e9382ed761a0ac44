// A switch is safe because two relays may overlap: each sends in order, from a point up to which Kafka has everything,
// so the second to arrive with a row only repeats it. The old relay is let go once the new one covers all later rows.
import { oldestOwed } from '../relay/owed.js';
import { notePublication, publishesAll, slotIsLost } from '../relay/publication.js';
import type { Relay } from '../relay/state.js';
import { refuseIf, refuseIfStill, unless, when } from './blocks.js';

const inForce = (relay: Relay): string => `exists (select from caseline.relay where name = '${relay}')`;
const slotNamed = (namespace: string): string => `select from pg_replication_slots where slot_name = '${namespace}'`;
const publicationNamed = (namespace: string): string => `select from pg_publication where pubname = '${namespace}'`;

/** Rows name their schema by an id, which in process comes from a table, and with Kafka from the registry. */
export function refuseOtherKind(namespace: string, relay: Relay): string {
  return relay === 'embedded'
    ? refuseIf(
        `${inForce('debezium')} or ${inForce('poller')}`,
        `Namespace ${namespace} runs on Kafka, and cannot change to the embedded relay. Set CASELINE_RELAY to debezium or poller, or choose another CASELINE_NAMESPACE.`,
      )
    : refuseIf(
        inForce('embedded'),
        `Namespace ${namespace} runs without Kafka, and cannot move there: its records do not have the schema ids of the registry. Choose another CASELINE_NAMESPACE, or set CASELINE_RELAY=embedded.`,
      );
}

export const embeddedStatements = [
  'create index if not exists outbox_by_topic on caseline.outbox (topic, seq)',
  `insert into caseline.relay (name) values ('embedded') on conflict do nothing`,
];

/** Puts the poller in force. If it takes over from Debezium, Kafka must have every row up to `afterSeq`. */
export const handToPoller = (afterSeq = '0'): string =>
  `insert into caseline.relay as relay (name, owed) values ('poller', '{(${afterSeq},)}')
on conflict (is_the_one) do update
set name = 'poller', owed = relay.owed + excluded.owed, generation = relay.generation + 1, sent_at = now()
where relay.name = 'debezium'`;

/** While the poller is in force, a slot is only what a switch has left behind, and pins WAL. */
export function dropReplication(namespace: string): string[] {
  const slot = `${slotNamed(namespace)} and database = current_database() and ${inForce('poller')}`;
  return [
    refuseIfStill(
      `exists (${slot} and active)`,
      `Replication slot ${namespace} is still in use. Set CASELINE_CONNECT_URL, or remove connector ${namespace} yourself, and run this again.`,
    ),
    when(`exists (${slot})`, `perform pg_drop_replication_slot('${namespace}');`),
    when(`exists (${publicationNamed(namespace)}) and ${inForce('poller')}`, `drop publication "${namespace}";`),
  ];
}

/** The order matters: a slot cannot decode through a younger publication, and sees nothing committed before it. */
export const slotStatements = (namespace: string): string[] => [
  refuseIf(
    `current_setting('wal_level') <> 'logical'`,
    'Debezium needs wal_level = logical. Set it in postgresql.conf and restart PostgreSQL, or set CASELINE_RELAY=poller.',
  ),
  refuseIf(
    `exists (${slotNamed(namespace)} and database is distinct from current_database())`,
    `Replication slot ${namespace} belongs to another database on this server. Choose another CASELINE_NAMESPACE. If this database replaces that one, drop the slot there.`,
  ),
  // Only its owner may drop it, so one that is whole stays.
  when(
    `exists (${publicationNamed(namespace)}) and not ${publishesAll(namespace)}`,
    `drop publication "${namespace}";`,
  ),
  unless(
    publicationNamed(namespace),
    `create publication "${namespace}" for table caseline.outbox, caseline.heartbeat with (publish = 'insert');`,
  ),
  unless(
    `${slotNamed(namespace)} and (select published is not null from caseline.recovery)`,
    notePublication(namespace),
  ),
  `select pg_create_logical_replication_slot('${namespace}', 'pgoutput') where not exists (${slotNamed(namespace)})`,
];

export function makeReplication(namespace: string): string[] {
  const slot = slotNamed(namespace);
  return [
    refuseIf(
      `not exists (${slot}) and exists (select from caseline.outbox) and not ${inForce('poller')}`,
      `Replication slot ${namespace} is gone, and the outbox has rows that a new slot would never send. Run "caseline recover".`,
    ),
    refuseIf(
      `exists (${slot} and database = current_database() and ${slotIsLost(namespace)}) and not ${inForce('poller')}`,
      `Replication slot ${namespace} is lost: PostgreSQL has removed WAL that it needs, or its publication was dropped or changed. Run "caseline recover".`,
    ),
    ...dropReplication(namespace),
    ...slotStatements(namespace),
    `insert into caseline.relay (name) values ('debezium') on conflict do nothing`,
  ];
}

/** Puts Debezium in force, once its slot exists. The poller still owes the rows that may be older than the slot. */
export const handToDebezium = `update caseline.relay
set name = 'debezium', owed = owed * int8multirange(int8range(null, (select coalesce(max(seq), 0) from caseline.outbox), '(]'))
where name = 'poller'`;

const awaitPoller = refuseIfStill(
  `exists (select from caseline.relay where exists (${oldestOwed}))`,
  'The poller has older rows to send, which Debezium would overtake. Keep Caseline running, and run this again before you install the connector.',
);

/** All of it, for an administrator, who installs the connector afterwards or has removed it before. */
export function relayStatements(namespace: string, relay: Relay): string[] {
  if (relay === 'embedded') return embeddedStatements;
  if (relay === 'poller') return [handToPoller(), ...dropReplication(namespace)];
  return [...makeReplication(namespace), handToDebezium, awaitPoller];
}
