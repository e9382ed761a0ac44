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
