/** Each finds what must never be in the database after a commit. */
const violations = {
  'a lock with two holders that are not instances of one multi-instance, or its interruption': `
    select case_id from caseline.tasks where locked_at is not null and element_id <> 'stage' group by 1
    having count(*) > 1 and (count(distinct element_id) > 1 or min(element_id) not like 'each%')`,

  'a lock that nobody holds': `
    select id, status from caseline.tasks
    where locked_at is not null
      and (ended_at is not null or spec ->> 'lock' = 'none' or spec ->> 'kind' = 'user' and status = 'open'
           or status = 'open' and wake_at is null and attempt = 0)`,

  'a task at work without the lock': `
    select id from caseline.tasks where status = 'started' and locked_at is null and not spec ? 'lock'`,

  'a lease or a delay with no end': `
    select id from caseline.tasks where status in ('started', 'retrying') and wake_at is null`,

  'a failed task with no incident': `
    select id from caseline.tasks where status = 'failed'
      and not exists (select from caseline.incidents where task_id = tasks.id and resolved_at is null)`,

  'an open automatic task that no worker will hear of': `
    select id from caseline.tasks where status = 'open' and spec ->> 'kind' = 'automatic'
      and not exists (select from caseline.outbox where topic like '%.tasks.%' and position(convert_to(tasks.id::text, 'utf8') in payload) > 0)`,

  'a waiting task with no place in the queue': `
    select id from caseline.tasks where status = 'waiting'
      and not exists (select from caseline.parked_commands where command #>> '{action,taskId}' = tasks.id::text)`,

  'a command that is parked behind nothing': `
    select command, reason from caseline.parked_commands as parked where case reason
      when 'CASE_LOCKED' then not exists (
        select from caseline.tasks where case_id = parked.case_id and (locked_at is not null or status in ('started', 'completing')))
      when 'BEHIND_INCIDENT' then not exists (
        select from caseline.incidents where case_id = parked.case_id and resolved_at is null)
      when 'BEHIND_COMPENSATION' then (select count(*) < 2 from caseline.tasks where case_id = parked.case_id and ended_at is null)
      when 'CASE_PAUSED' then (select paused_by is null from caseline.cases where id = parked.case_id)
      when 'NOT_AWAITED' then wake_at is null
      else pause_id is null end`,

  'a routed message that its case will not hear of': `
    select id from caseline.messages where status = 'routed'
      and not exists (select from caseline.parked_commands where command #>> '{action,messageId}' = messages.id::text)
      and not exists (select from caseline.outbox where topic like '%.commands%' and key = case_id::text)`,

  'a buffered message beside a free subscription': `
    select id from caseline.messages join caseline.subscriptions as waiting using (address) where status = 'buffered'
      and not exists (select from caseline.messages where status = 'routed' and case_id = waiting.case_id)`,

  'something left over in a case that has ended': `
    select id from caseline.cases where status <> 'active' and id in (
      select case_id from caseline.tasks where ended_at is null
      union all select case_id from caseline.incidents where resolved_at is null and failure ->> 'code' <> 'CANCELLED_TASK_SUCCEEDED'
      union all select case_id from caseline.parked_commands
      union all select case_id from caseline.subscriptions
      union all select case_id from caseline.timers)`,

  'a gap in a history': `
    select id from caseline.cases where sequence <> (select count(*) from caseline.history where case_id = cases.id)`,
};

export const anyViolation = Object.entries(violations)
  .map(([name, sql]) => `select '${name}' as violation, found::text from (${sql}) as found`)
  .join(' union all ');
