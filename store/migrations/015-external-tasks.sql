-- Workers that fetch their tasks over HTTP.

alter table caseline.tasks add column external jsonb;
alter table caseline.cases add column variable_types jsonb;

-- store/external/offers.ts asks in these very words.
create index tasks_fetchable
  on caseline.tasks ((spec ->> 'taskType'), lane, coalesce((spec ->> 'priority')::bigint, 0) desc, id)
  where status = 'unserved' or status = 'open' and spec ->> 'pool' = 'external';

-- Those of a type that was external, and now has a handler, are on no topic. Its workers find them here.
create index tasks_set_aside on caseline.tasks ((spec ->> 'taskType'), lane desc, id)
  where status in ('unserved', 'throttled') or status = 'open' and spec ->> 'pool' = 'external';
drop index caseline.tasks_expr_lane_id_idx;
