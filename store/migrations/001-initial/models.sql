-- Models, and the resources that they name.
create table caseline.model_files (
  digest text primary key,
  content text not null
);

-- Every version of every case type. It never changes and is never removed.
create table caseline.case_types (
  position integer not null unique, -- In the order of deployment, from 1 and without gaps.
  type text not null,
  version integer not null,
  name text,
  version_tag text,
  task_types jsonb not null,
  starts jsonb not null, -- The start events that wait for a message or a signal.
  hears jsonb not null, -- The messages and signals that its cases can wait for.
  calls jsonb not null, -- The processes that it calls. Here and in `hears`, a null name is one that an expression decides.
  deployment_id uuid not null,
  file_name text not null,
  digest text not null references caseline.model_files,
  resources jsonb not null, -- The digest of each, by the name that the model gives it.
  deployed_by text not null,
  deployed_at timestamptz not null,
  primary key (type, version)
);

-- Every version of every decision. Like a case type's, it never changes and is never removed.
create table caseline.decisions (
  position integer not null unique, -- In the order of deployment, from 1 and without gaps.
  id text not null,
  version integer not null,
  name text,
  version_tag text,
  deployment_id uuid not null,
  case_types_before integer not null, -- The last position in case_types before its deployment.
  file_name text not null,
  digest text not null references caseline.model_files,
  deployed_by text not null,
  deployed_at timestamptz not null,
  primary key (id, version)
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

-- Whom a message or a signal can reach, so that its sender's rights can be checked before it has found its case.
create view caseline.listeners as
  with recursive
    latest as (select distinct on (type) type, starts from caseline.case_types order by type, version desc),
    calls as (select distinct type as caller, jsonb_array_elements_text(calls) as callee from caseline.case_types),
    runs (type, process) as (
      select type, type from latest
      union
      select runs.type, latest.type from runs join calls on caller = process join latest on callee is null or callee = latest.type
    )
  select runs.type, kind, heard.name, false as starts
  from runs join caseline.case_types on case_types.type = process, jsonb_to_recordset(hears) as heard (kind text, name text)
  union
  select type, kind, name, true from latest, jsonb_to_recordset(starts) as start (kind text, name text);
