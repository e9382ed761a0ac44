-- A result can come after its task was cancelled and its token is gone. This says that nothing will undo its work.
alter table caseline.tasks add column is_compensable boolean not null default false;

-- A dead letter keeps all of its record, so that its group can be handed it again.
alter table caseline.dead_letters
  add column position bigint generated always as identity unique, -- In the order in which they were set aside.
  add column consumer_group text not null default '',
  alter column key type bytea using convert_to(key, 'UTF8'),
  add column headers text not null default '{}', -- JSON, each value in base64. A name may hold what jsonb cannot.
  add column "timestamp" float8 not null default 0, -- In milliseconds, and whatever its producer chose.
  add column unreadable text,
  add column status text not null default 'open',
  add column replays integer not null default 0,
  add column changed_by text,
  add column changed_at timestamptz,
  add column lease_ends_at timestamptz; -- While a process is replaying it.

create index on caseline.dead_letters (consumer_group, "timestamp");
create index on caseline.dead_letters (consumer_group, position) where status = 'replaying';
create index on caseline.dead_letters (consumer_group) where lease_ends_at is not null;
create index on caseline.dead_letters (position) where status = 'open';
