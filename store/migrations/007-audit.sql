-- The audit log, where the site stores it. Nothing here is case data, so erasing a case leaves these rows.
create table caseline.audit_log (
  id uuid primary key,
  at timestamptz not null,
  "user" text,
  operation text not null,
  outcome text not null,
  case_ids uuid[] not null,
  details jsonb not null -- The other fields of the record.
);

create index on caseline.audit_log (at);
create index on caseline.audit_log ("user", id);
create index on caseline.audit_log using gin (case_ids);
