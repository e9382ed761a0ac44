-- One row.
create table caseline.retention (
  is_the_one boolean primary key default true check (is_the_one),
  pruner uuid, -- The process whose turn it is, and until when.
  turn_ends_at timestamptz,
  pruned_at jsonb not null default '{}', -- When each pruner last went through its table.
  mark jsonb, -- A point in the outbox that the relay has yet to reach.
  checked_seq bigint not null default 0, -- That of the last mark that it has reached.
  generation integer not null default 0, -- Rises with each look at the topics and each recovery, so that no stale look counts.
  recovered_at timestamptz,
  inbox_horizon uuid, -- The latest id that the inbox has forgotten.
  deleted_through timestamptz -- The latest change to any case that was deleted.
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);

insert into caseline.retention default values;

-- How each topic looked last time, by which a loss of its records is noticed.
create table caseline.topic_watches (
  topic text primary key,
  seen jsonb,
  loss text,
  lost_at timestamptz
);

-- Kafka has all of the topic's outbox rows up to `seq`, at offsets below `ends`.
create table caseline.checkpoints (
  topic text not null,
  marked_at timestamptz not null,
  seq bigint not null,
  ends jsonb not null,
  covers timestamptz not null, -- No command after `seq` has an earlier time in its id.
  passed_at timestamptz, -- When our group was seen to have passed them.
  is_pruned boolean not null default false,
  is_expired boolean not null default false, -- Kafka has deleted them too.
  primary key (topic, marked_at)
);

-- The deleted cases that the lists may still have.
create table caseline.deleted_cases (
  case_id uuid primary key
) with (autovacuum_vacuum_scale_factor = 0.001, autovacuum_vacuum_threshold = 1000);
