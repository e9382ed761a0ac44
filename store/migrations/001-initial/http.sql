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
  subject_id uuid, -- The case or the message whose data the reply may hold.
  -- These two are null once that data has been swept.
  request_digest text,
  reply json,
  created_at timestamptz not null
) with (autovacuum_vacuum_scale_factor = 0.001, autovacuum_vacuum_threshold = 1000);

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
