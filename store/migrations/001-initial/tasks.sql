create table caseline.tasks (
  id uuid primary key,
  case_id uuid not null,
  token_id integer not null,
  element_id text not null,
  model_key text, -- Of the called process that has the element.
  name text,
  spec jsonb not null,
  is_compensable boolean not null, -- Kept here because a result can come after its task was cancelled and its token is gone.
  lane text not null,
  status text not null,
  attempt integer not null,
  failures integer not null,
  lapses integer not null,
  holder text,
  locked_at timestamptz,
  wake_at timestamptz,
  last_failure jsonb,
  supplied jsonb,
  external jsonb, -- While the latest claim is that of a worker that fetches over HTTP.
  assignee text,
  owner text,
  due_at timestamptz,
  follow_up_at timestamptz,
  draft jsonb,
  draft_by text,
  lost_leases jsonb,
  -- For `caseline verify`. Neither a claim nor a queued result writes history, so these wait for the step that ends the attempt.
  started_after integer,
  reported_attempt integer,
  traceparent text,
  created_at timestamptz not null,
  started_at timestamptz,
  handed_in_at timestamptz,
  ended_at timestamptz
) with (autovacuum_vacuum_scale_factor = 0.001, autovacuum_vacuum_threshold = 1000);

-- With the end in it, finding a case's open tasks does not read the thousands that it may have ended.
create index on caseline.tasks (case_id, ended_at);
create index on caseline.tasks (wake_at) where wake_at is not null;
create index tasks_backlog on caseline.tasks (lane)
  where status in ('throttled', 'completing') or status = 'open' and spec ->> 'kind' = 'automatic';
-- Where workers find the tasks that are on no topic. Among them are those of a type that was external, and now has a handler.
create index tasks_set_aside on caseline.tasks ((spec ->> 'taskType'), lane desc, id)
  where status in ('unserved', 'throttled') or status = 'open' and spec ->> 'pool' = 'external';
-- For monitoring, which in that index would have to read past all the throttled tasks.
create index tasks_unserved on caseline.tasks ((spec ->> 'taskType')) where status = 'unserved';
-- store/external/offers.ts asks in these very words.
create index tasks_fetchable
  on caseline.tasks ((spec ->> 'taskType'), lane, coalesce((spec ->> 'priority')::bigint, 0) desc, id)
  where status = 'unserved' or status = 'open' and spec ->> 'pool' = 'external';
