-- Copies of what the namespace's own schema holds. Nothing here is the truth, and a rebuild makes it all again.
-- Readers get the document. The columns after it only serve filters, sorts and counts.

create table caseline.listed_cases (
  id uuid primary key,
  epoch bigint not null,
  sequence integer not null,
  document jsonb, -- Null for an erased case, as is all below. Its row stays, so that no late event brings it back.
  type text,
  people jsonb,
  terms tsvector, -- Its words, and a term for each value that a filter can name.
  sort_keys jsonb,
  created_at timestamptz,
  updated_at timestamptz
);

create index on caseline.listed_cases (created_at, id);
create index on caseline.listed_cases (updated_at, id);
-- Every query reads the whole of the pending list.
create index on caseline.listed_cases using gin (terms) with (gin_pending_list_limit = 256);

-- The open user tasks. Each repeats what filters need of its case, so that a work list reads one table.
create table caseline.listed_tasks (
  case_id uuid not null,
  id uuid not null,
  document jsonb not null,
  type text not null,
  people jsonb not null,
  labels jsonb not null,
  terms tsvector not null,
  sort_keys jsonb not null,
  created_at timestamptz not null,
  due_at timestamptz,
  follow_up_at timestamptz,
  rank bigint, -- The priority, negated: so one index has the most urgent first, and the oldest first among equals.
  primary key (case_id, id)
) with (autovacuum_vacuum_scale_factor = 0.02); -- Work is taken from the front of a list, where the dead rows gather.

create index on caseline.listed_tasks (created_at, id);
create index on caseline.listed_tasks (due_at, id);
create index on caseline.listed_tasks (rank, id);
create index on caseline.listed_tasks (follow_up_at, id) where follow_up_at is not null;
create index on caseline.listed_tasks using gin (terms) with (gin_pending_list_limit = 256);

-- Only the latest is worked on.
create table caseline.rebuilds (
  id uuid primary key,
  position integer generated always as identity,
  requested_by text not null,
  requested_at timestamptz not null default now(),
  epoch bigint, -- In which it began.
  after_id uuid, -- The cases up to this one are done.
  leased_until timestamptz not null default '-infinity',
  checked integer not null default 0,
  written integer not null default 0,
  removed integer not null default 0,
  failed integer not null default 0,
  ended_at timestamptz
);

-- The namespace may have cases already, whose events the projector's group has passed or the topic has dropped.
insert into caseline.rebuilds (id, requested_by) values (gen_random_uuid(), 'setup');
