-- A large dossier is compressed whenever it changes, which takes several times as long with PostgreSQL's own method.
-- A table's definition cannot ask for lz4 only where the server has it.
do $$ begin
  alter table caseline.cases alter dossier set compression lz4, alter collections set compression lz4;
  alter table caseline.history alter steps set compression lz4, alter trace set compression lz4;
  alter table caseline.outbox alter payload set compression lz4;
exception when feature_not_supported then null; -- The server was built without it.
end $$;
