create table orders (id text primary key, item text not null, cents integer not null, status text not null);

create table payments (id bigint generated always as identity primary key, order_id text not null references orders, cents integer not null);

-- The columns that Debezium's outbox event router expects.
create table outbox (
  id uuid primary key default gen_random_uuid(),
  aggregatetype text not null,
  aggregateid text not null,
  type text not null,
  payload jsonb not null
);
