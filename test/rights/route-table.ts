// Every route, and what it answers to whom. A route that is not here fails routes.test.ts.
//
// The third column names a target in targets.ts, which belongs to the applicant's case. "another" is the applicant
// of another case, and "tenant" the admin of another tenant. A status below 300 is a success on that target; in a list it
// must show the target. "none" is a 200 that does not show it, and "own" is a request that stays in the caller's tenant.

export const columns = 'case-worker modeller operator auditor system admin applicant another stranger tenant'.split(
  ' ',
);

const table = `
                                                        worker model  oper   audit  system admin  applic anoth  strang tenant
GET   /healthz                              nothing     200    200    200    200    200    200    200    200    200    200
GET   /readyz                               nothing     200    200    200    200    200    200    200    200    200    200
GET   /openapi.json                         nothing     200    200    200    200    200    200    200    200    401    200
GET   /asyncapi.json                        nothing     200    200    200    200    200    200    200    200    401    200
GET   /v1/me                                nothing     200    200    200    200    200    200    200    200    401    200

POST  /v1/deployments                       model       403    201    403    403    403    201    403    403    401    own
GET   /v1/case-types                        staffType   200    200    200    200    200    200    none   none   401    none
GET   /v1/case-types/:name                  staffType   200    200    200    200    200    200    404    404    401    404

POST  /v1/cases                             newCase     201    403    403    403    201    201    201    201    401    404
GET   /v1/cases                             case        200    none   200    200    200    200    200    none   401    none
GET   /v1/cases/:id                         case        200    404    200    200    200    200    200    404    401    404
GET   /v1/cases/:id/dossier                 case        200    404    200    200    200    200    200    404    401    404
GET   /v1/cases/:id/plan                    case        200    404    200    200    200    200    200    404    401    404
GET   /v1/cases/:id/timeline                case        200    404    200    200    200    200    200    404    401    404
GET   /v1/cases/:id/comments                case        200    404    200    200    200    200    200    404    401    404
GET   /v1/cases/:id/history                 case        200    404    200    200    403    200    403    404    401    404
GET   /v1/cases/:id/trace                   case        200    404    200    200    403    200    403    404    401    404
GET   /v1/cases/:id/retention               case        200    404    200    200    403    200    403    404    401    404
PATCH /v1/cases/:id/dossier                 case        200    404    403    403    200    200    403    404    401    404
POST  /v1/cases/:id/relabel                 case        200    404    403    403    200    200    403    404    401    404
POST  /v1/cases/:id/people                  case        200    404    403    403    200    200    403    404    401    404
POST  /v1/cases/:id/links                   case        200    404    403    403    200    200    403    404    401    404
POST  /v1/cases/:id/tasks                   case        201    404    201    403    403    201    403    404    401    404
POST  /v1/cases/:id/comments                case        201    404    201    403    403    201    403    404    401    404
POST  /v1/cases/:id/comments/:other/remove  comment     200    404    200    403    403    200    403    404    401    404
POST  /v1/cases/:id/cancel                  case        403    404    202    403    403    202    403    404    401    404
POST  /v1/cases/:id/unlock                  case        403    404    202    403    403    202    403    404    401    404
POST  /v1/cases/:id/pause                   case        403    404    202    403    403    202    403    404    401    404
POST  /v1/cases/:id/resume                  case        403    404    202    403    403    202    403    404    401    404
POST  /v1/cases/:id/edit                    case        403    404    202    403    403    202    403    404    401    404
POST  /v1/cases/:id/discard                 parked      403    404    202    403    403    202    403    404    401    404
POST  /v1/cases/:id/holds                   case        403    404    201    403    403    201    403    404    401    404
POST  /v1/cases/:id/holds/:other/lift       hold        403    404    200    403    403    200    403    404    401    404
POST  /v1/cases/:id/archive                 endedCase   403    404    202    403    403    202    403    404    401    404
POST  /v1/cases/:id/erase                   endedCase   403    404    403    403    403    200    403    404    401    404

GET   /v1/tasks                             task        200    none   200    200    200    200    200    none   401    none
GET   /v1/tasks/:id                         task        200    404    200    200    200    200    200    404    401    404
POST  /v1/tasks/:id/start                   task        200    404    403    403    403    200    200    404    401    404
POST  /v1/tasks/:id/renew                   heldTask    200    404    403    403    403    200    200    404    401    404
POST  /v1/tasks/:id/draft                   heldTask    200    404    403    403    403    200    200    404    401    404
POST  /v1/tasks/:id/release                 heldTask    200    404    403    403    403    200    200    404    401    404
POST  /v1/tasks/:id/complete                task        202    404    403    403    403    202    202    404    401    404
POST  /v1/tasks/:id/throw-error             task        202    404    403    403    403    202    202    404    401    404
POST  /v1/tasks/:id/escalate                task        202    404    403    403    403    202    202    404    401    404
POST  /v1/tasks/:id/assign                  task        200    404    200    403    403    200    403    404    401    404
POST  /v1/tasks/:id/delegate                task        200    404    200    403    403    200    403    404    401    404
POST  /v1/tasks/:id/reschedule              task        200    404    200    403    403    200    403    404    401    404
POST  /v1/tasks/:id/withdraw                oneOff      202    404    202    403    403    202    403    404    401    404
POST  /v1/tasks/:id/reopen                  task        403    404    202    403    403    202    403    404    401    404
POST  /v1/tasks/:id/supply                  failedTask  403    404    202    403    403    202    404    404    401    404

GET   /v1/incidents                         incident    200    403    200    200    403    200    403    403    401    none
GET   /v1/incidents/:id                     incident    200    404    200    200    403    200    403    404    401    404
POST  /v1/incidents/:id/retry               incident    403    404    202    403    403    202    403    404    401    404

POST  /v1/messages                          toCase      202    404    202    403    202    202    403    404    401    404
POST  /v1/signals                           toAll       202    403    202    403    202    202    403    403    401    own
GET   /v1/messages                          buffered    403    403    200    200    403    200    403    403    401    none
GET   /v1/messages/:id                      buffered    403    404    200    200    403    200    404    404    401    404
POST  /v1/messages/:id/discard              buffered    403    404    200    403    403    200    404    404    401    404
POST  /v1/messages/:id/resend               unmatched   403    404    202    403    403    202    404    404    401    404

GET   /v1/lists/cases                       listedCase  200    none   200    200    200    200    200    none   401    none
GET   /v1/lists/cases/counts                counted     200    none   200    200    200    200    200    none   401    none
GET   /v1/lists/cases/:id/tasks             listedCase  200    404    200    200    200    200    200    404    401    404
GET   /v1/lists/tasks                       listedCase  200    none   200    200    200    200    200    none   401    none
GET   /v1/lists/tasks/counts                counted     200    none   200    200    200    200    200    none   401    none
POST  /v1/lists/rebuild                     nothing     403    403    202    403    403    202    403    403    401    own
GET   /v1/lists/rebuild                     nothing     403    403    200    200    403    200    403    403    401    200

POST  /v1/batches                           newBatch    202    403    202    403    403    202    403    403    401    own
GET   /v1/batches                           batch       200    403    200    200    403    200    403    403    401    none
GET   /v1/batches/:id                       batch       200    403    200    200    403    200    403    403    401    404
GET   /v1/batches/:id/items                 batch       200    403    200    200    403    200    403    403    401    404
POST  /v1/batches/:id/pause                 batch       200    403    200    403    403    200    403    403    401    404
POST  /v1/batches/:id/resume                batch       200    403    200    403    403    200    403    403    401    404
POST  /v1/batches/:id/cancel                batch       200    403    200    403    403    200    403    403    401    404

GET   /v1/pauses                            pause       200    403    200    200    403    200    403    403    401    none
POST  /v1/case-types/:name/pause            staffType   403    403    200    403    403    200    403    403    401    404
POST  /v1/case-types/:name/resume           staffType   403    403    200    403    403    200    403    403    401    own
POST  /v1/task-types/:name/pause            taskType    403    403    200    403    403    200    403    403    401    404
POST  /v1/task-types/:name/resume           taskType    403    403    200    403    403    200    403    403    401    own

GET   /v1/dead-letters                      letter      403    403    200    200    403    200    403    403    401    none
GET   /v1/dead-letters/counts               letter      403    403    200    200    403    200    403    403    401    none
GET   /v1/dead-letters/:id                  letter      403    403    200    200    403    200    403    403    401    404
POST  /v1/dead-letters/:id/replay           letter      403    403    202    403    403    202    403    403    401    404
POST  /v1/dead-letters/:id/discard          letter      403    403    202    403    403    202    403    403    401    404
POST  /v1/dead-letters/replay               letters     403    403    202    403    403    202    403    403    401    own
POST  /v1/dead-letters/discard              letters     403    403    202    403    403    202    403    403    401    own

GET   /v1/event-log                         case        403    403    200    200    403    200    403    403    401    none
GET   /v1/audit                             audited     403    403    403    200    403    200    403    403    401    none
GET   /v1/api-keys                          key         403    403    403    200    403    200    403    403    401    none
POST  /v1/api-keys                          newKey      403    403    403    403    403    201    403    403    401    own
POST  /v1/api-keys/:id/revoke               key         403    403    403    403    403    200    403    403    401    404
`;

export const rows = table
  .split('\n')
  .filter((line) => /^[A-Z]/.test(line))
  .map((line) => {
    const [method, url, target, ...answers] = line.split(/ +/);
    return { method, url, target, expected: Object.fromEntries(columns.map((who, index) => [who, answers[index]])) };
  });

/** By the last part of the route's path, where the target brings no body. */
export const bodies = {
  dossier: { note: 'patched' },
  relabel: { labels: { desk: 'north' } },
  people: { add: { witness: ['walter'] } },
  links: { add: [{ relation: 'plan', url: 'https://example.org/plan' }] },
  tasks: { name: 'Call back' },
  comments: { text: 'Noted.' },
  edit: { dossier: { note: 'edited' } },
  holds: { reason: 'Appeal' },
  draft: { dossier: { note: 'half' } },
  'throw-error': { code: 'INCOMPLETE' },
  escalate: { code: 'HELP' },
  assign: { assignee: 'someone' },
  delegate: { assignee: 'someone' },
  reschedule: { dueAt: '2040-01-01T00:00:00Z' },
};
