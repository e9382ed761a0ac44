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
) with (autovacuum_vacuum_scale_factor = 0.001, autovacuum_vacuum_threshold = 1000);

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
) with (autovacuum_vacuum_scale_factor = 0.001, autovacuum_vacuum_threshold = 1000);

create index on caseline.sweeps (case_id);
create index on caseline.sweeps (try_at);
