alter table caseline.cases
  add column archived_at timestamptz,
  add column erased_at timestamptz;

-- What the transaction changed in the dossier.
alter table caseline.history add column trace jsonb;

create table caseline.comments (
  case_id uuid not null,
  after_sequence integer not null, -- Its place in the timeline.
  number integer not null,
  id uuid not null,
  author text not null,
  text text not null,
  visibility text not null,
  created_at timestamptz not null,
  removed_by text,
  primary key (case_id, after_sequence, number)
);

create table caseline.holds (
  case_id uuid not null,
  id uuid not null,
  reason text not null,
  placed_by text not null,
  placed_at timestamptz not null,
  lifted_by text,
  lifted_at timestamptz,
  primary key (case_id, id)
);

-- The finished cases that are to be archived. A case that has no retention never gets a row.
create table caseline.archivals (
  case_id uuid primary key,
  ended_at timestamptz not null,
  due_at timestamptz not null,
  try_at timestamptz, -- Later while an archiver has it or after a failure, and null while something prevents it.
  failures integer not null default 0,
  requested_by text
);

create index on caseline.archivals (try_at) where try_at is not null;

-- Has a row if the project exports its cases before they are archived.
create table caseline.archive_hook (
  is_the_one boolean primary key default true check (is_the_one),
  busy_until timestamptz not null -- Until then a process that has the hook is known to be at work.
);

-- The archived cases of whose data there may be copies outside their own tables.
create table caseline.sweeps (
  id bigint generated always as identity primary key,
  case_id uuid not null,
  try_at timestamptz not null default now()
);

create index on caseline.sweeps (case_id);

-- For sweeps. Only a message that a case has thrown, a failed item and a dead letter pay for these.
create index on caseline.messages (from_case_id) where from_case_id is not null;
create index on caseline.batch_items (case_id) where detail is not null;
create index on caseline.dead_letters (sha256(key));

-- These are null once the data of their case has been swept.
alter table caseline.messages alter column payload drop not null;
alter table caseline.idempotency_keys
  alter column reply drop not null,
  alter column request_digest drop not null,
  add column subject_id uuid; -- The case or the message whose data the reply may hold.
