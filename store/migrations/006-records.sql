alter table caseline.cases
  add column archived_at timestamptz,
  add column erased_at timestamptz;
