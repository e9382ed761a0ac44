-- A case can change its version, and an entry of its history is read in the version that the case then had.
alter table caseline.history add column version integer;
update caseline.history set version = cases.version from caseline.cases where cases.id = case_id;
alter table caseline.history alter version set not null;

alter table caseline.batches add column migration jsonb;
