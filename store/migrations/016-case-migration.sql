-- A case can change its version, and an entry of its history is read in the version that the case then had.
-- An entry without one was written by an earlier release, and has the case's until that is migrated.
alter table caseline.history add column version integer;

alter table caseline.batches add column migration jsonb;
