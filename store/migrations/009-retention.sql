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
);

create index on caseline.cases (archived_at, id) where archived_at is not null;

-- An id begins with its time, so a range of ids is a span of time.
create table caseline.inbox_spans (
  name text primary key,
  starts_at timestamptz not null,
  ends_at timestamptz not null
);

create function caseline.first_id_at(at timestamptz) returns uuid language sql stable
  return rpad(lpad(to_hex(floor(extract(epoch from at) * 1000)::bigint), 12, '0'), 32, '0')::uuid;

create function caseline.time_of_id(id uuid) returns timestamptz language sql immutable
  return to_timestamp(('x' || left(replace(id::text, '-', ''), 12))::bit(48)::bigint / 1000.0);

-- These two run with their owner's rights, so that Caseline's user needs none for DDL. Commands queue up behind one
-- that waits for its lock, so it soon gives up.

create function caseline.add_inbox_span(starts_at timestamptz, ends_at timestamptz) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp set lock_timeout = '200ms' as $function$
declare
  name text := 'inbox_' || to_char(starts_at at time zone 'UTC', 'YYYYMMDD_HH24MISS_MS');
  first_id uuid := caseline.first_id_at(starts_at);
  end_id uuid := caseline.first_id_at(ends_at);
  early uuid[];
begin
  lock table caseline.inbox in access exclusive mode;
  with moved as (delete from caseline.inbox_rest where message_id >= first_id and message_id < end_id returning message_id)
  select array_agg(message_id) into early from moved;
  execute format('create table caseline.%I partition of caseline.inbox for values from (%L) to (%L)', name, first_id, end_id);
  insert into caseline.inbox select unnest(early);
  insert into caseline.inbox_spans values (name, starts_at, ends_at);
end
$function$;

create function caseline.drop_inbox_span(span text, kept uuid[]) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp set lock_timeout = '200ms' as $function$
declare
  latest uuid;
begin
  lock table caseline.inbox in access exclusive mode;
  delete from caseline.inbox_spans where name = span and name ~ '^inbox_[0-9_]+$';
  if not found then return; end if;
  execute format('select message_id from caseline.%I order by message_id desc limit 1', span) into latest;
  execute format('select array_agg(message_id) from caseline.%I where message_id = any($1)', span) into kept using kept;
  execute format('drop table caseline.%I', span);
  insert into caseline.inbox select unnest(kept);
  update caseline.retention set inbox_horizon = greatest(inbox_horizon, latest);
end
$function$;

revoke execute on function caseline.add_inbox_span, caseline.drop_inbox_span from public;

-- Rows come and go here all the time. By default vacuum would wait until a fifth of a table is dead.
do $queues$
declare
  queue text;
begin
  foreach queue in array array['outbox', 'inbox_rest', 'timers', 'parked_commands', 'subscriptions', 'messages', 'tasks',
                               'idempotency_keys', 'inbound_seen', 'archivals', 'sweeps', 'deleted_cases'] loop
    execute format('alter table caseline.%I set (autovacuum_vacuum_scale_factor = 0.001, autovacuum_vacuum_threshold = 1000)', queue);
  end loop;
end
$queues$;
