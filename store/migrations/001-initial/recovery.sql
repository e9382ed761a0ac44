-- One row: what `caseline recover` needs to know after a loss, and what it is repairing.
create table caseline.recovery (
  is_the_one boolean primary key default true check (is_the_one),
  -- The server and the table in which this row was written. A dump that is restored lands in another.
  home text,
  -- A physical backup keeps its home. So after each start of the server, the database is compared with Kafka.
  compared_for timestamptz not null default pg_postmaster_start_time(),
  -- The publication's entries when the slot was made.
  published oid[],
  -- Kafka has acknowledged the outbox up to this number.
  relayed_through bigint not null default 0,
  -- By group, offsets up to which this database has applied topics that the outbox cannot fill again.
  read_through jsonb not null default '{}',
  -- What was found and is not yet repaired. It outlives its evidence, so a repair that is interrupted can go on.
  findings jsonb not null default '[]',
  -- While this is set, no process runs the namespace.
  is_halted boolean not null default false,
  halted_at timestamptz,
  restarts integer not null default 0, -- Of the connector, in a row.
  restart_at timestamptz not null default now() -- The earliest time for the next.
);

insert into caseline.recovery default values;
update caseline.recovery set home = (select system_identifier from pg_control_system()) || '/' || tableoid;

-- One row. It is a time, so that a new epoch is higher than those that a restored database has forgotten.
create table caseline.epoch (
  value bigint not null,
  is_the_one boolean primary key default true check (is_the_one)
);

insert into caseline.epoch (value) values (extract(epoch from now()) * 1000);
