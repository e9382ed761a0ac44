create table caseline.topics (
  name text primary key
);

-- A row that Kafka will not take stops the relay for every case, and deleting it does not take it out of the WAL.
-- So size and topic are checked here, where the fault still belongs to one transaction.
create table caseline.outbox (
  seq bigint generated always as identity primary key,
  id uuid not null,
  topic text not null,
  key text not null,
  payload bytea not null,
  -- Of a null, Debezium would make a header without a value, which some clients cannot pass on.
  traceparent text not null default '',
  constraint outbox_row_fits_in_kafka check (octet_length(key) + octet_length(payload) <= 921600)
) with (autovacuum_vacuum_scale_factor = 0.001, autovacuum_vacuum_threshold = 1000);

create function caseline.refuse_unknown_topics() returns trigger language plpgsql as $function$
declare
  stray text;
begin
  select topic into stray from inserted where topic not in (select name from caseline.topics) limit 1;
  if found then
    raise check_violation using message = format('Topic %s was not made by setup. Run "caseline setup".', stray);
  end if;
  return null;
end
$function$;

create trigger known_topics after insert on caseline.outbox referencing new table as inserted
  for each statement execute function caseline.refuse_unknown_topics();

-- Debezium writes here while the outbox is quiet, so that its slot moves on and pins no WAL.
create table caseline.heartbeat (
  id uuid primary key default gen_random_uuid(),
  -- When it was written, and where in the log. The oldest that is not confirmed says how far Debezium is behind.
  at timestamptz not null default now(),
  lsn pg_lsn not null default pg_current_wal_insert_lsn()
);

-- One row, which `setup` writes: the relay in force, and what the poller has yet to send.
create table caseline.relay (
  is_the_one boolean primary key default true check (is_the_one),
  name text not null check (name in ('debezium', 'poller', 'embedded')),
  -- The outbox's numbers that the poller owes to Kafka. A number is drawn before its row commits, so a cursor would
  -- skip rows; here a late row's number simply stays owed. It costs those who write to the outbox nothing.
  owed int8multirange not null default '{}',
  -- No row will ever again appear with a number up to this one.
  settled bigint not null default 0,
  -- Rises when Kafka's topics have changed. What a sender knew of them, or had acknowledged, then counts for nothing.
  generation integer not null default 0,
  -- Whose turn it is to send, and until when.
  turn uuid,
  turn_ends_at timestamptz,
  -- Nobody gets a turn before this time.
  held_until timestamptz,
  sent_at timestamptz not null default now(),
  -- Why the last send failed, if it did.
  failure text
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);

-- Stands in for the schema registry when the relay runs in process.
create table caseline.schemas (
  id integer generated always as identity primary key,
  definition text not null
);
