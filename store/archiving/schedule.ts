import { addDuration, type Model } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import type { StepType } from '../cases/history.js';
import { Columns } from '../database/columns.js';
import { prepared, runAll, type Statement, writing } from '../database/database.js';
import { beforeAllIds } from '../ids.js';
import type { ModelVersion } from '../models/keys.js';
import { Refusal } from '../refusal.js';
import { onLockedCase, type Request } from '../requests.js';
import type { Policy, Store } from '../store.js';
import { requireNoHold } from './holds.js';
import { isArchiversOwn } from './incidents.js';
import { requireFinished } from './refusals.js';

// When each finished case is to be archived.

export function dueAtOf(model: Model, { archiving }: Policy, endedAt: Date): Date | undefined {
  const retention = model.retention ?? archiving.after;
  return retention && new Date(addDuration(endedAt.getTime(), retention, 'UTC'));
}

/** SQL for when a finished case ended. Its row changes after that too, as with a hold. */
export const endOf = (caseId: string): string => `coalesce(
  (select ended_at from caseline.archivals where case_id = ${caseId}),
  (select at from caseline.history where case_id = ${caseId} and status <> 'active' order by sequence limit 1))`;

interface Planned {
  caseId: string;
  endedAt: Date;
  dueAt: Date;
}

const planned = new Columns({ caseId: 'uuid', endedAt: 'timestamptz', dueAt: 'timestamptz' });
/** Only ever brings a case forward. Whether it must wait longer is seen when its time has come. */
const bringForward = prepared(
  `insert into caseline.archivals as known (${planned.names}, try_at) select *, due_at from ${planned.given}
   on conflict (case_id) do update set due_at = excluded.due_at, try_at = excluded.try_at
   where excluded.due_at < known.due_at`,
);

const plan = (cases: Planned[]): Statement[] => writing(bringForward, cases, planned.of);

const clearsTheWay: StepType[] = ['HoldLifted', 'IncidentResolved'];

/** Plans the cases that have just ended, and has the archiver look again at those that it may have had to leave. */
export function saveArchivals(files: CaseFile[]): Statement[] {
  const ended: Planned[] = [];
  const freed: string[] = [];
  for (const { id: caseId, row, storedState, models, policy, changes, now } of files) {
    if (row.status === 'active' || row.archivedAt) continue;
    if (storedState?.status !== row.status) {
      const dueAt = dueAtOf(models.model, policy, now);
      if (dueAt) ended.push({ caseId, endedAt: now, dueAt });
    } else if (changes.steps.some(({ type }) => clearsTheWay.includes(type))) freed.push(caseId);
  }
  const tryAgain = 'update caseline.archivals set try_at = due_at, failures = 0 where case_id = any($1::uuid[])';
  return [...plan(ended), ...writing(tryAgain, freed, (ids) => [ids])];
}

const casesInSurvey = 1000;

/**
 * Plans the cases that ended before the setting was made or shortened, in one page of all cases. An index of the
 * finished ones would be paid for by every case. Returns where to go on.
 */
export async function surveyCases({ db, models, policy }: Store, afterId?: string): Promise<string | undefined> {
  const page = await db.query<ModelVersion & { id: string; endedAt: Date | null }>(
    `select id, type, version,
            case when status <> 'active' and archived_at is null then ${endOf('cases.id')} end as "endedAt"
     from caseline.cases where id > $1 order by id limit ${casesInSurvey}`,
    [afterId ?? beforeAllIds],
  );
  const found: Planned[] = [];
  for (const { id: caseId, endedAt, ...version } of page) {
    const dueAt = endedAt && dueAtOf(await models.of(db, version), policy, endedAt);
    if (endedAt && dueAt) found.push({ caseId, endedAt, dueAt });
  }
  await runAll(db, plan(found));
  return page[casesInSurvey - 1]?.id;
}

/** Ends a finished case's retention now. A processor archives it, since that is where the hook runs. */
export function requestArchiving(actor: string, caseId: string): Request<{ caseId: string }> {
  const request = onLockedCase(caseId, async (file, { tx }) => {
    if (file.row.archivedAt) return { caseId };
    requireFinished(file);
    await requireNoHold(tx, caseId);
    const incident = [...file.incidents.values()].find((each) => !isArchiversOwn(each));
    if (incident) {
      throw new Refusal(
        'CASE_HAS_INCIDENT',
        `Case ${caseId} has the open incident ${incident.id}, which needs its data.`,
        'Deal with it, and close it with POST /v1/incidents/:id/retry.',
      );
    }
    await tx.query(
      `insert into caseline.archivals (case_id, ended_at, due_at, try_at, requested_by)
       values ($1, ${endOf('$1')}, now(), now(), $2)
       on conflict (case_id) do update set due_at = now(), try_at = now(), requested_by = $2`,
      [caseId, actor],
    );
    return { caseId };
  });
  return { ...request, subjectOf: () => undefined };
}
