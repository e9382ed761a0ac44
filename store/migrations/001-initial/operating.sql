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
  migration jsonb,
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
-- For sweeps.
create index on caseline.batch_items (case_id) where detail is not null;

-- A dead letter keeps all of its record, so that its group can be handed it again.
create table caseline.dead_letters (
  id uuid primary key,
  position bigint generated always as identity unique, -- In the order in which they were set aside.
  consumer_group text not null,
  topic text not null,
  partition integer not null,
  "offset" bigint not null,
  "timestamp" float8 not null, -- In milliseconds, and whatever its producer chose.
  key bytea,
  headers text not null, -- JSON, each value in base64. A name may hold what jsonb cannot.
  value bytea,
  unreadable text, -- Why a whole batch could not be read. The value is then its bytes.
  code text not null,
  cause text not null,
  status text not null default 'open',
  replays integer not null default 0,
  lease_ends_at timestamptz, -- While a process is replaying it.
  created_at timestamptz not null,
  changed_by text,
  changed_at timestamptz
);

create index on caseline.dead_letters (consumer_group, "timestamp");
create index on caseline.dead_letters (consumer_group, position) where status = 'replaying';
create index on caseline.dead_letters (consumer_group) where lease_ends_at is not null;
create index on caseline.dead_letters (position) where status = 'open';
-- For sweeps.
create index on caseline.dead_letters (sha256(key));
