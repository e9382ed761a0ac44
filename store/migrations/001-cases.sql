-- Models

create table caseline.model_files (
  digest text primary key,
  xml text not null
);

create table caseline.case_types (
  type text not null,
  version integer not null,
  name text,
  deployment_id uuid not null,
  file_name text not null,
  digest text not null references caseline.model_files,
  deployed_by text not null,
  deployed_at timestamptz not null,
  primary key (type, version)
);

-- Cases. The tables under a case have no foreign key to it: they are written only under its row lock,
-- and a key would cost a lookup for every row.

create table caseline.cases (
  id uuid primary key,
  type text not null,
  version integer not null,
  status text not null,
  lane text not null,
  business_key text,
  metadata jsonb not null,
  dossier jsonb not null,
  process jsonb not null,
  sequence integer not null,
  created_at timestamptz not null,
  updated_at timestamptz not null
) with (fillfactor = 70); -- Room for each new version of a row on its own page, so that no index is touched.

create index on caseline.cases (business_key) where business_key is not null;

create table caseline.history (
  case_id uuid not null,
  sequence integer not null,
  at timestamptz not null,
  steps jsonb not null,
  primary key (case_id, sequence)
);

create table caseline.tasks (
  id uuid primary key,
  case_id uuid not null,
  token_id integer not null,
  element_id text not null,
  name text,
  spec jsonb not null,
  lane text not null,
  status text not null,
  attempt integer not null,
  failures integer not null,
  lapses integer not null,
  holder text,
  wake_at timestamptz,
  last_failure jsonb,
  created_at timestamptz not null,
  ended_at timestamptz
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 50000);

create index on caseline.tasks (case_id);
create index on caseline.tasks (wake_at) where wake_at is not null;
create index on caseline.tasks ((spec ->> 'taskType'), id) where status = 'unserved';

create table caseline.incidents (
  id uuid primary key,
  case_id uuid not null,
  element_id text,
  task_id uuid,
  failure jsonb not null,
  command jsonb,
  created_at timestamptz not null,
  resolved_at timestamptz,
  resolved_by text
);

create index on caseline.incidents (case_id);

-- Messaging

create table caseline.inbox (
  message_id uuid primary key
);

create table caseline.topics (
  name text primary key
);

-- A row that Kafka will not take stops the relay for every case, and deleting it does not take it out of the WAL.
-- So size and topic are checked here, where the fault still belongs to one transaction.
create table caseline.outbox (
  seq bigint generated always as identity primary key,
  id uuid not null,
  topic text not null,
  key text not null,
  payload bytea not null,
  constraint outbox_row_fits_in_kafka check (octet_length(key) + octet_length(payload) <= 921600)
);

create function caseline.refuse_unknown_topics() returns trigger language plpgsql as $function$
declare
  stray text;
begin
  select topic into stray from inserted where topic not in (select name from caseline.topics) limit 1;
  if found then
    raise check_violation using message = format('Topic %s was not made by setup. Run "caseline setup".', stray);
  end if;
  return null;
end
$function$;

create trigger known_topics after insert on caseline.outbox referencing new table as inserted
  for each statement execute function caseline.refuse_unknown_topics();

-- Debezium writes here while the outbox is quiet, so that its slot moves on and pins no WAL.
create table caseline.heartbeat (
  id uuid primary key default gen_random_uuid()
);

create table caseline.dead_letters (
  id uuid primary key,
  topic text not null,
  partition integer not null,
  "offset" bigint not null,
  key text,
  value bytea,
  code text not null,
  cause text not null,
  created_at timestamptz not null
);

-- Stands in for the schema registry when the relay runs in process.
create table caseline.schemas (
  id integer generated always as identity primary key,
  definition text not null
);

-- HTTP

create table caseline.idempotency_keys (
  id uuid primary key,
  request_digest text not null,
  reply json not null,
  created_at timestamptz not null
);
