-- The messages and signals that cases wait for.
create table caseline.subscriptions (
  case_id uuid not null,
  token_id integer not null,
  address uuid, -- Stands for the kind, the name and the correlation key.
  signal text,
  repeats boolean not null,
  since timestamptz not null,
  primary key (case_id, token_id)
) with (autovacuum_vacuum_scale_factor = 0.001, autovacuum_vacuum_threshold = 1000);

create index on caseline.subscriptions (address, since, case_id, token_id) where address is not null;
create index on caseline.subscriptions (signal, case_id) where signal is not null;

-- Every message and signal that was accepted, and what has become of it.
create table caseline.messages (
  id uuid primary key,
  position bigint generated always as identity,
  kind text not null,
  name text not null,
  given_id text,
  correlation_key text,
  address uuid, -- Only on one that has to find its case.
  payload jsonb, -- Null once the data of its case has been swept.
  sent_by text not null,
  from_case_id uuid,
  lane text not null,
  status text not null,
  reason text,
  case_id uuid,
  token_id integer, -- The subscription that it was routed to.
  reached integer, -- How many cases a broadcast has been sent to.
  traceparent text,
  received_at timestamptz not null,
  expires_at timestamptz not null
) with (autovacuum_vacuum_scale_factor = 0.001, autovacuum_vacuum_threshold = 1000);

create index messages_pending on caseline.messages (address, status, position)
  where status in ('buffered', 'routed') and address is not null;
create index messages_expiring on caseline.messages (expires_at) where status = 'buffered' and address is not null;
create index messages_routed on caseline.messages (case_id, correlation_key, position) where status = 'routed';
-- These serve the lists. Were they on the plain position, PostgreSQL would walk them to find the oldest at an address.
create index on caseline.messages ((-position));
create index on caseline.messages (status, (-position)) where status in ('buffered', 'expired', 'unmatched', 'discarded');
create index on caseline.messages (case_id) where case_id is not null;
create index on caseline.messages (correlation_key) where correlation_key is not null;
-- For sweeps.
create index on caseline.messages (from_case_id) where from_case_id is not null;

-- The signals that are on their way to many cases.
create table caseline.broadcasts (
  id uuid primary key, -- This and the position are its signal's.
  position bigint not null,
  name text not null,
  opened_at timestamptz not null,
  page uuid[] not null default '{}', -- The cases that it was last sent to, in order. The last of them is its cursor.
  page_sent_at timestamptz
);

create index on caseline.broadcasts (name, position);
