-- When each heartbeat was written, and where in the log. The oldest that is not confirmed says how far Debezium is behind.
alter table caseline.heartbeat
  add column at timestamptz not null default now(),
  add column lsn pg_lsn not null default pg_current_wal_insert_lsn();

create index incidents_open on caseline.incidents (id) where resolved_at is null;
-- The workers' index has the throttled tasks too, and a scrape would read past all of those.
create index tasks_unserved on caseline.tasks ((spec ->> 'taskType')) where status = 'unserved';
