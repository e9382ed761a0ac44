-- The ids of the commands that were applied, by which a repeat is known.
create table caseline.inbox (
  message_id uuid primary key
) partition by range (message_id);

-- Takes the ids that no other partition does, so an insert never fails for want of one.
create table caseline.inbox_rest partition of caseline.inbox default
  with (autovacuum_vacuum_scale_factor = 0.001, autovacuum_vacuum_threshold = 1000);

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
