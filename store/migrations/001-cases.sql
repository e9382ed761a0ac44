-- Models

-- Models, and the resources that they name.
create table caseline.model_files (
  digest text primary key,
  content text not null
);

create table caseline.case_types (
  position integer not null unique, -- In the order of deployment, from 1 and without gaps.
  type text not null,
  version integer not null,
  name text,
  version_tag text,
  task_types jsonb not null,
  deployment_id uuid not null,
  file_name text not null,
  digest text not null references caseline.model_files,
  resources jsonb not null, -- The digest of each, by the name that the model gives it.
  deployed_by text not null,
  deployed_at timestamptz not null,
  primary key (type, version)
);

-- The timer start events of each type's latest version. One that is used up has no due time.
create table caseline.start_timers (
  type text not null,
  start_id text not null,
  due_at timestamptz,
  last_due_at timestamptz,
  cycle jsonb,
  failure jsonb, -- Why its case could not be started. It stays due, and is tried again.
  failed_at timestamptz,
  primary key (type, start_id)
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
  collections jsonb not null, -- The part of the process state that holds the items of its multi-instances.
  data_id uuid not null, -- Must change with the dossier and the collections: processes keep large ones by it.
  paused_by text,
  continuations integer not null,
  sequence integer not null,
  created_at timestamptz not null,
  updated_at timestamptz not null
) with (fillfactor = 70); -- Room for each new version of a row on its own page, so that no index is touched.

create index on caseline.cases (business_key) where business_key is not null;
create index on caseline.cases using gin ((metadata -> 'links') jsonb_path_ops) where metadata ? 'links';
-- Finds an applicant's own cases. store/rights/sight.ts asks in these very words.
create index cases_by_people on caseline.cases using gin (jsonb_path_query_array(metadata -> 'people', '$.*[*]'))
  where metadata -> 'people' is not null;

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
  locked_at timestamptz,
  wake_at timestamptz,
  last_failure jsonb,
  supplied jsonb,
  assignee text,
  owner text,
  due_at timestamptz,
  follow_up_at timestamptz,
  draft jsonb,
  draft_by text,
  lost_leases jsonb,
  traceparent text,
  created_at timestamptz not null,
  ended_at timestamptz
);

create index on caseline.tasks (case_id);
create index on caseline.tasks (wake_at) where wake_at is not null;
create index on caseline.tasks ((spec ->> 'taskType'), lane desc, id) where status in ('unserved', 'throttled');
create index tasks_backlog on caseline.tasks (lane)
  where status in ('throttled', 'completing') or status = 'open' and spec ->> 'kind' = 'automatic';

create table caseline.timers (
  case_id uuid not null,
  token_id integer not null,
  due_at timestamptz not null,
  primary key (case_id, token_id)
);

create index on caseline.timers (due_at);

create table caseline.parked_commands (
  id uuid primary key,
  case_id uuid not null,
  position integer not null,
  command jsonb not null,
  reason text not null,
  pause_id uuid,
  wake_at timestamptz,
  parked_at timestamptz not null
);

create index on caseline.parked_commands (case_id);
create index on caseline.parked_commands (pause_id) where pause_id is not null;
create index on caseline.parked_commands (wake_at) where wake_at is not null;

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

-- Operating

create table caseline.pauses (
  id uuid primary key,
  scope text not null,
  name text not null,
  paused_by text not null,
  paused_at timestamptz not null,
  resumed_by text,
  resumed_at timestamptz
);

create unique index on caseline.pauses (scope, name) where resumed_at is null;

create table caseline.batches (
  id uuid primary key,
  action text not null,
  dossier jsonb not null,
  caller jsonb not null,
  status text not null,
  total integer not null,
  page_start integer not null default 0,
  page_end integer not null default 0,
  page_sent_at timestamptz not null,
  created_at timestamptz not null,
  ended_at timestamptz
);

create index on caseline.batches (id) where status = 'running';

create table caseline.batch_items (
  batch_id uuid not null,
  position integer not null,
  target_id uuid not null,
  case_id uuid,
  command_id uuid,
  status text not null,
  code text,
  detail text,
  primary key (batch_id, position)
);

create index on caseline.batch_items (batch_id) where status = 'sent';

-- Messaging

create table caseline.inbox (
  message_id uuid primary key
) partition by range (message_id);

-- Takes the ids that no other partition does, so an insert never fails for want of one.
create table caseline.inbox_rest partition of caseline.inbox default;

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
  -- Of a null, Debezium would make a header without a value, which some clients cannot pass on.
  traceparent text not null default '',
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

create table caseline.api_keys (
  id uuid primary key,
  digest bytea not null unique,
  "user" text not null,
  groups jsonb not null,
  roles jsonb not null,
  created_by text not null,
  created_at timestamptz not null,
  expires_at timestamptz,
  revoked_at timestamptz
);

create table caseline.idempotency_keys (
  id uuid primary key,
  request_digest text not null,
  reply json not null,
  created_at timestamptz not null
);
