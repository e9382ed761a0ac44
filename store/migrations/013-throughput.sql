-- By lane, the latest command that was sent to the case under its lock, until that arrives.
alter table caseline.cases add column awaited jsonb;

-- With the end in it, finding a case's open tasks does not read the thousands that it may have ended.
create index on caseline.tasks (case_id, ended_at);
drop index caseline.tasks_case_id_idx;

create index on caseline.sweeps (try_at);

-- A large dossier is compressed whenever it changes, which takes several times as long with PostgreSQL's own method.
do $$ begin
  alter table caseline.cases alter dossier set compression lz4, alter collections set compression lz4;
  alter table caseline.history alter steps set compression lz4, alter trace set compression lz4;
  alter table caseline.outbox alter payload set compression lz4;
exception when feature_not_supported then null; -- The server was built without it.
end $$;
