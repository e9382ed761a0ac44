-- The tables under a case have no foreign key to it: they are written only under its row lock, and a key would cost a
-- lookup for every row.
--
-- Where rows come and go all the time, here and in the other files, a table asks to be vacuumed early. By default
-- vacuum would wait until a fifth of it is dead.

create table caseline.cases (
  id uuid primary key,
  type text not null,
  version integer not null,
  status text not null,
  lane text not null,
  business_key text,
  metadata jsonb not null,
  dossier jsonb not null,
  variable_types jsonb, -- The types that external workers gave to variables, where JSON cannot tell them.
  process jsonb not null,
  collections jsonb not null, -- The part of the process state that holds the items of its multi-instances.
  data_id uuid not null, -- Must change with the dossier and the collections: processes keep large ones by it.
  paused_by text,
  continuations integer not null,
  awaited jsonb, -- By lane, the latest command that was sent to the case under its lock, until that arrives.
  sequence integer not null,
  created_at timestamptz not null,
  updated_at timestamptz not null,
  archived_at timestamptz,
  erased_at timestamptz
) with (fillfactor = 70); -- Room for each new version of a row on its own page, so that no index is touched.

create index on caseline.cases (archived_at, id) where archived_at is not null;
create index on caseline.cases (business_key) where business_key is not null;
create index on caseline.cases using gin ((metadata -> 'links') jsonb_path_ops) where metadata ? 'links';
-- Finds an applicant's own cases. store/rights/sight.ts asks in these very words.
create index cases_by_people on caseline.cases using gin (jsonb_path_query_array(metadata -> 'people', '$.*[*]'))
  where metadata -> 'people' is not null;

create table caseline.history (
  case_id uuid not null,
  sequence integer not null,
  at timestamptz not null,
  status text not null,
  version integer not null, -- The case's at the end of this entry, which is read in the words of that version.
  steps jsonb not null,
  trace jsonb, -- What the transaction changed in the dossier.
  -- For `caseline verify`, those that came to their end in this entry: applied, refused or discarded.
  commands uuid[],
  messages uuid[],
  primary key (case_id, sequence)
);

create table caseline.timers (
  case_id uuid not null,
  token_id integer not null,
  due_at timestamptz not null,
  primary key (case_id, token_id)
) with (autovacuum_vacuum_scale_factor = 0.001, autovacuum_vacuum_threshold = 1000);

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
) with (autovacuum_vacuum_scale_factor = 0.001, autovacuum_vacuum_threshold = 1000);

create index on caseline.parked_commands (case_id);
create index on caseline.parked_commands (pause_id) where pause_id is not null;
create index on caseline.parked_commands (wake_at) where wake_at is not null;

create table caseline.incidents (
  id uuid primary key,
  case_id uuid not null,
  element_id text,
  model_key text, -- Of the called process that has the element.
  task_id uuid,
  failure jsonb not null,
  command jsonb,
  created_at timestamptz not null,
  resolved_at timestamptz,
  resolved_by text
);

create index on caseline.incidents (case_id);
create index incidents_open on caseline.incidents (id) where resolved_at is null;
