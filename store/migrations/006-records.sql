alter table caseline.cases
  add column archived_at timestamptz,
  add column erased_at timestamptz;

-- What the transaction changed in the dossier.
alter table caseline.history add column trace jsonb;
