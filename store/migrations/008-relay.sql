-- One row, which `setup` writes: the relay in force, and what the poller has yet to send.
create table caseline.relay (
  sole boolean primary key default true check (sole),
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
