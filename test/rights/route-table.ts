// Every route, and what it answers to whom. A route that is not here fails routes.test.ts.
//
// After the path come the route's right, and a target in targets.ts, which belongs to the applicant's case. "barred" has
// the roles of the four who may read, but the case types are closed to them. "another" is the applicant of another case,
// and "tenant" the admin of another tenant. A status below 300 is a success on that target; in a list it must show the
// target. "none" is a 200 that does not show it, and "own" is a request that stays in the caller's tenant.

export const columns =
  'case-worker modeller operator auditor system admin barred applicant another stranger tenant'.split(' ');

const table = `
                                                                  worker model  oper   audit  system admin  barred applic anoth  strang tenant
GET   /healthz                              none       nothing    200    200    200    200    200    200    200    200    200    200    200
GET   /readyz                               none       nothing    200    200    200    200    200    200    200    200    200    200    200
GET   /metrics                              administer nothing    403    403    403    403    403    200    403    403    403    401    200
GET   /v1/status                            monitor    nothing    403    403    200    200    403    200    403    403    403    401    200
GET   /openapi.json                         signed-in  nothing    200    200    200    200    200    200    200    200    200    401    200
GET   /asyncapi.json                        signed-in  nothing    200    200    200    200    200    200    200    200    200    401    200
GET   /v1/me                                signed-in  nothing    200    200    200    200    200    200    200    200    200    401    200
GET   /v1/dashboards                        signed-in  nothing    200    200    200    200    200    200    200    200    200    401    200

POST  /v1/deployments                       deploy     model      403    201    403    403    403    201    403    403    403    401    own
GET   /v1/case-types                        signed-in  staffType  200    200    200    200    200    200    none   none   none   401    none
GET   /v1/case-types/:name                  signed-in  staffType  200    200    200    200    200    200    404    404    404    401    404
GET   /v1/case-types/:name/files            signed-in  staffType  200    200    200    200    403    200    404    404    404    401    404
GET   /v1/case-types/:name/form             start      staffType  200    403    403    403    200    200    403    403    403    401    404
GET   /v1/case-types/:name/statistics       inspect    staffType  200    403    200    200    403    200    403    403    403    401    404
GET   /v1/decisions/:other                  deploy     decided    403    200    403    403    403    200    403    403    403    401    404
GET   /v1/project                           deploy     nothing    403    200    403    403    403    200    403    403    403    401    200
POST  /v1/checks                            deploy     model      403    200    403    403    403    200    403    403    403    401    200
POST  /v1/simulations                       deploy     scenario   403    200    403    403    403    200    403    403    403    401    200
GET   /v1/start-timers                      monitor    startTimer 403    403    200    200    403    200    none   403    403    401    none

POST  /v1/cases                             start      newCase    201    403    403    403    201    201    201    201    201    401    404
GET   /v1/cases                             read       case       200    none   200    200    200    200    none   200    none   401    none
GET   /v1/cases/:id                         read       case       200    404    200    200    200    200    404    200    404    401    404
GET   /v1/cases/:id/dossier                 read       case       200    404    200    200    200    200    404    200    404    401    404
GET   /v1/cases/:id/plan                    read       case       200    404    200    200    200    200    404    200    404    401    404
GET   /v1/cases/:id/timeline                read       case       200    404    200    200    200    200    404    200    404    401    404
GET   /v1/cases/:id/comments                read       case       200    404    200    200    200    200    404    200    404    401    404
GET   /v1/cases/:id/revision                read       case       200    404    200    200    200    200    404    200    404    401    404
GET   /v1/cases/:id/history                 inspect    case       200    404    200    200    403    200    404    403    404    401    404
GET   /v1/cases/:id/trace                   inspect    case       200    404    200    200    403    200    404    403    404    401    404
GET   /v1/cases/:id/path                    inspect    case       200    404    200    200    403    200    404    403    404    401    404
GET   /v1/cases/:id/decisions               inspect    decided    200    404    200    200    403    200    404    403    404    401    404
GET   /v1/cases/:id/decisions/:other        inspect    decided    200    404    200    200    403    200    404    403    404    401    404
GET   /v1/cases/:id/retention               inspect    case       200    404    200    200    403    200    404    403    404    401    404
PATCH /v1/cases/:id/dossier                 edit       case       200    404    403    403    200    200    404    403    404    401    404
POST  /v1/cases/:id/relabel                 edit       case       200    404    403    403    200    200    404    403    404    401    404
POST  /v1/cases/:id/people                  edit       case       200    404    403    403    200    200    404    403    404    401    404
POST  /v1/cases/:id/links                   edit       case       200    404    403    403    200    200    404    403    404    401    404
POST  /v1/cases/:id/tasks                   assign     case       201    404    201    403    403    201    404    403    404    401    404
POST  /v1/cases/:id/comments                comment    case       201    404    201    403    403    201    404    403    404    401    404
POST  /v1/cases/:id/comments/:other/remove  comment    comment    200    404    200    403    403    200    404    403    404    401    404
POST  /v1/cases/:id/cancel                  repair     case       403    404    202    403    403    202    404    403    404    401    404
POST  /v1/cases/:id/unlock                  repair     case       403    404    202    403    403    202    404    403    404    401    404
POST  /v1/cases/:id/pause                   repair     case       403    404    202    403    403    202    404    403    404    401    404
POST  /v1/cases/:id/resume                  repair     case       403    404    202    403    403    202    404    403    404    401    404
POST  /v1/cases/:id/migrate                 repair     outdated   403    404    202    403    403    202    404    403    404    401    404
POST  /v1/cases/:id/move                    repair     case       403    404    202    403    403    202    404    403    404    401    404
POST  /v1/cases/:id/edit                    repair     case       403    404    202    403    403    202    404    403    404    401    404
POST  /v1/cases/:id/commands/:other/discard repair     parked     403    404    202    403    403    202    404    403    404    401    404
POST  /v1/cases/:id/holds                   retain     case       403    404    201    403    403    201    404    403    404    401    404
POST  /v1/cases/:id/holds/:other/lift       retain     hold       403    404    200    403    403    200    404    403    404    401    404
POST  /v1/cases/:id/archive                 retain     endedCase  403    404    202    403    403    202    404    403    404    401    404
POST  /v1/cases/:id/erase                   erase      endedCase  403    404    403    403    403    200    404    403    404    401    404

POST  /engine-rest/external-task/fetchAndLock     serve fetch    403    403    403    403    403    200    403    403    403    401    own
POST  /engine-rest/external-task/:id/lock         serve fetched  403    404    403    403    403    204    404    404    404    401    404
POST  /engine-rest/external-task/:id/extendLock   serve fetched  403    404    403    403    403    204    404    404    404    401    404
POST  /engine-rest/external-task/:id/unlock       serve fetched  403    404    403    403    403    204    404    404    404    401    404
POST  /engine-rest/external-task/:id/complete     serve fetched  403    404    403    403    403    204    404    404    404    401    404
POST  /engine-rest/external-task/:id/failure      serve fetched  403    404    403    403    403    204    404    404    404    401    404
POST  /engine-rest/external-task/:id/bpmnError    serve fetched  403    404    403    403    403    204    404    404    404    401    404
POST  /engine-rest/process-instance/:id/variables serve served   403    404    403    403    403    204    404    403    404    401    404

GET   /v1/tasks                             read       task       200    none   200    200    200    200    none   200    none   401    none
GET   /v1/tasks/:id                         read       task       200    404    200    200    200    200    404    200    404    401    404
GET   /v1/tasks/:id/form                    read       task       200    404    200    200    200    200    404    200    404    401    404
POST  /v1/tasks/:id/start                   work       task       200    404    403    403    403    200    404    200    404    401    404
POST  /v1/tasks/:id/renew                   work       heldTask   200    404    403    403    403    200    404    200    404    401    404
POST  /v1/tasks/:id/draft                   work       heldTask   200    404    403    403    403    200    404    200    404    401    404
POST  /v1/tasks/:id/release                 work       heldTask   200    404    403    403    403    200    404    200    404    401    404
POST  /v1/tasks/:id/complete                work       task       202    404    403    403    403    202    404    202    404    401    404
POST  /v1/tasks/:id/throw-error             work       task       202    404    403    403    403    202    404    202    404    401    404
POST  /v1/tasks/:id/escalate                work       task       202    404    403    403    403    202    404    202    404    401    404
POST  /v1/tasks/:id/assign                  assign     task       200    404    200    403    403    200    404    403    404    401    404
POST  /v1/tasks/:id/delegate                assign     task       200    404    200    403    403    200    404    403    404    401    404
POST  /v1/tasks/:id/reschedule              assign     task       200    404    200    403    403    200    404    403    404    401    404
POST  /v1/tasks/:id/withdraw                assign     oneOff     202    404    202    403    403    202    404    403    404    401    404
POST  /v1/tasks/:id/reopen                  repair     task       403    404    202    403    403    202    404    403    404    401    404
POST  /v1/tasks/:id/supply                  repair     failedTask 403    404    202    403    403    202    404    404    404    401    404

GET   /v1/incidents                         inspect    incident   200    403    200    200    403    200    none   403    403    401    none
GET   /v1/incidents/counts                  inspect    cause      200    403    200    200    403    200    none   403    403    401    none
GET   /v1/locks                             inspect    heldUp     200    403    200    200    403    200    none   403    403    401    none
GET   /v1/parked-commands                   inspect    heldUp     200    403    200    200    403    200    none   403    403    401    none
GET   /v1/timers                            inspect    heldUp     200    403    200    200    403    200    none   403    403    401    none
GET   /v1/incidents/:id                     inspect    incident   200    404    200    200    403    200    404    403    404    401    404
POST  /v1/incidents/:id/retry               repair     incident   403    404    202    403    403    202    404    403    404    401    404

POST  /v1/messages                          message    toCase     202    404    202    403    202    202    404    403    404    401    404
POST  /v1/signals                           message    toAll      202    403    202    403    202    202    202    403    403    401    own
GET   /v1/messages                          monitor    buffered   403    403    200    200    403    200    none   403    403    401    none
GET   /v1/messages/:id                      monitor    buffered   403    404    200    200    403    200    404    404    404    401    404
POST  /v1/messages/:id/discard              repair     buffered   403    404    200    403    403    200    404    404    404    401    404
POST  /v1/messages/:id/resend               repair     unmatched  403    404    202    403    403    202    404    404    404    401    404

GET   /v1/lists/cases                       read       listedCase 200    none   200    200    200    200    none   200    none   401    none
GET   /v1/lists/cases/counts                read       counted    200    none   200    200    200    200    none   200    none   401    none
GET   /v1/lists/cases/:id/tasks             read       listedCase 200    404    200    200    200    200    404    200    404    401    404
GET   /v1/lists/tasks                       read       listedCase 200    none   200    200    200    200    none   200    none   401    none
GET   /v1/lists/tasks/counts                read       counted    200    none   200    200    200    200    none   200    none   401    none
GET   /v1/lists/revision                    read       nothing    200    200    200    200    200    200    200    200    200    401    200
POST  /v1/lists/rebuild                     operate    nothing    403    403    202    403    403    202    202    403    403    401    own
GET   /v1/lists/rebuild                     monitor    nothing    403    403    200    200    403    200    200    403    403    401    200

POST  /v1/batches                           batch      newBatch   202    403    202    403    403    202    202    403    403    401    own
GET   /v1/batches                           inspect    batch      200    403    200    200    403    200    200    403    403    401    none
GET   /v1/batches/:id                       inspect    batch      200    403    200    200    403    200    200    403    403    401    404
GET   /v1/batches/:id/items                 inspect    batch      200    403    200    200    403    200    200    403    403    401    404
POST  /v1/batches/:id/pause                 batch      batch      200    403    200    403    403    200    200    403    403    401    404
POST  /v1/batches/:id/resume                batch      batch      200    403    200    403    403    200    200    403    403    401    404
POST  /v1/batches/:id/cancel                batch      batch      200    403    200    403    403    200    200    403    403    401    404

GET   /v1/pauses                            inspect    pause      200    403    200    200    403    200    none   403    403    401    none
POST  /v1/case-types/:name/pause            repair     staffType  403    403    200    403    403    200    403    403    403    401    404
POST  /v1/case-types/:name/resume           repair     staffType  403    403    200    403    403    200    403    403    403    401    own
POST  /v1/task-types/:name/pause            operate    taskType   403    403    200    403    403    200    200    403    403    401    404
POST  /v1/task-types/:name/resume           operate    taskType   403    403    200    403    403    200    200    403    403    401    own

GET   /v1/dead-letters                      monitor    letter     403    403    200    200    403    200    403    403    403    401    none
GET   /v1/dead-letters/counts               monitor    letter     403    403    200    200    403    200    403    403    403    401    none
GET   /v1/dead-letters/:id                  monitor    letter     403    403    200    200    403    200    403    403    403    401    404
POST  /v1/dead-letters/:id/replay           repair     letter     403    403    202    403    403    202    403    403    403    401    404
POST  /v1/dead-letters/:id/discard          repair     letter     403    403    202    403    403    202    403    403    403    401    404
POST  /v1/dead-letters/replay               repair     letters    403    403    202    403    403    202    403    403    403    401    own
POST  /v1/dead-letters/discard              repair     letters    403    403    202    403    403    202    403    403    403    401    own

GET   /v1/event-log                         monitor    case       403    403    200    200    403    200    none   403    403    401    none
GET   /v1/audit                             audit      audited    403    403    403    200    403    200    200    403    403    401    none
GET   /v1/api-keys                          audit      key        403    403    403    200    403    200    200    403    403    401    none
POST  /v1/api-keys                          administer newKey     403    403    403    403    403    201    403    403    403    401    own
POST  /v1/api-keys/:id/revoke               administer key        403    403    403    403    403    200    403    403    403    401    404
`;

export const rows = table
  .split('\n')
  .filter((line) => /^[A-Z]/.test(line))
  .map((line) => {
    const [method, url, right, target, ...answers] = line.split(/ +/);
    return {
      method,
      url,
      right,
      target,
      expected: Object.fromEntries(columns.map((who, index) => [who, answers[index]])),
    };
  });

/** By the last part of the route's path, where the target brings no body. */
export const bodies = {
  dossier: { note: 'patched' },
  relabel: { labels: { desk: 'north' } },
  people: { add: { witness: ['walter'] } },
  links: { add: [{ relation: 'plan', url: 'https://example.org/plan' }] },
  tasks: { name: 'Call back' },
  comments: { text: 'Noted.' },
  move: { cancel: ['review'], start: ['review'] },
  edit: { dossier: { note: 'edited' } },
  holds: { reason: 'Appeal' },
  draft: { dossier: { note: 'half' } },
  'throw-error': { code: 'INCOMPLETE' },
  escalate: { code: 'HELP' },
  assign: { assignee: 'someone' },
  delegate: { assignee: 'someone' },
  reschedule: { dueAt: '2040-01-01T00:00:00Z' },
};
