-- Where a group that does not begin at the beginning began.
create table caseline.starting_points (
  consumer_group text not null,
  topic text not null,
  asked text not null, -- "latest", or a time
  offsets jsonb not null, -- The first offset to read, by partition
  settled_at timestamptz not null,
  primary key (consumer_group, topic, asked)
);

-- The upstream records that were applied, for as long as their binding's window lasts.
create table caseline.inbound_seen (
  id uuid primary key, -- A hash of the binding's name and the record's id
  binding text not null,
  newest_copy_at timestamptz not null, -- By the records' own timestamps
  expires_at timestamptz not null
) with (autovacuum_vacuum_scale_factor = 0.001, autovacuum_vacuum_threshold = 1000);

create index inbound_seen_by_expiry on caseline.inbound_seen (expires_at);

-- The newest record that each binding has forgotten. Up to there a repeat cannot be told, even if the window is widened.
create table caseline.inbound_horizons (
  binding text primary key,
  forgotten_through timestamptz not null
);
