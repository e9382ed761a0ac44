import type { CaseFile } from '../cases/case-file.js';
import { type CaseTransaction, changeCases } from '../cases/change-cases.js';
import { resolveIncidents, type TracedFailure } from '../cases/incidents.js';
import type { Transaction } from '../database/database.js';
import type { Store } from '../store.js';
import { heldAmong } from './holds.js';
import { lacksHook } from './hook-mark.js';
import { byArchiver, isArchiversOwn, reportOnce } from './incidents.js';
import { dueAtOf } from './schedule.js';
import { sweepLater } from './sweep.js';

interface Archival {
  caseId: string;
  endedAt: Date;
  dueAt: Date;
  failures: number;
  requestedBy: string | null;
}

interface Ripe extends Archival {
  file: CaseFile;
}

/** Takes the cases that have been due longest. The lease only spares double work: the case's row lock decides. */
export async function claimDueCases({ db }: Store, limit: number, leaseMs: number): Promise<string[]> {
  const rows = await db.query<{ caseId: string }>(
    `with claimed as (
       update caseline.archivals set try_at = now() + $2 * interval '1 ms'
       where case_id = any(array(select case_id from caseline.archivals where try_at <= now()
                                 order by try_at limit $1 for update skip locked))
       returning case_id
     ), noted as (
       update caseline.archive_hook set busy_until = now() + $2 * interval '1 ms' where exists (select from claimed)
     )
     select case_id as "caseId" from claimed`,
    [limit, leaseMs],
  );
  return rows.map(({ caseId }) => caseId);
}

/** For a process that is stopping, so that another need not wait for its lease. */
export async function returnClaims({ db }: Store, caseIds: string[]): Promise<void> {
  await db.query(
    'update caseline.archivals set try_at = due_at where case_id = any($1::uuid[]) and try_at is not null',
    [caseIds],
  );
}

/** Those that nothing keeps from being archived just now, and that are therefore worth exporting. */
export function vetCases(store: Store, caseIds: string[]): Promise<string[]> {
  return changeCases(store, caseIds, async (transaction) => (await ripeAmong(transaction)).map(({ caseId }) => caseId));
}

/** Checks each case again under its lock: a hold may have come while it was being exported. */
export function archiveCases(store: Store, caseIds: string[]): Promise<void> {
  return changeCases(store, caseIds, async (transaction) => {
    if (await lacksHook(store, transaction.tx)) return;
    const ripe = await ripeAmong(transaction);
    for (const { file, requestedBy } of ripe) {
      resolveIncidents(file, byArchiver, isArchiversOwn);
      file.record({ actor: requestedBy ?? byArchiver.actor }, { type: 'CaseArchived' });
    }
    await dropData(
      transaction.tx,
      ripe.map(({ file }) => file),
    );
  });
}

const longestDelayMs = 60 * 60_000;

export function postponeCases(store: Store, failures: Map<string, TracedFailure>): Promise<void> {
  return changeCases(store, [...failures.keys()], async (transaction) => {
    const retries = (await ripeAmong(transaction)).map(({ file, caseId, failures: count }) => {
      reportOnce(file, failures.get(caseId) as TracedFailure);
      return { caseId, tryAt: file.inMs(Math.min(store.policy.firstRetryDelayMs * 2 ** count, longestDelayMs)) };
    });
    await transaction.tx.query(
      `update caseline.archivals set try_at = "tryAt", failures = failures + 1
       from jsonb_to_recordset($1::jsonb) as retry ("caseId" uuid, "tryAt" timestamptz) where case_id = "caseId"`,
      [JSON.stringify(retries)],
    );
  });
}

/** The others are put off: until their hold or incident ends, or by a retention that has grown since they were planned. */
async function ripeAmong({ tx, files }: CaseTransaction): Promise<Ripe[]> {
  const ids = [...files.keys()];
  const [archivals, held] = await Promise.all([
    tx.query<Archival>(
      `select case_id as "caseId", ended_at as "endedAt", due_at as "dueAt", failures, requested_by as "requestedBy"
       from caseline.archivals where case_id = any($1::uuid[])`,
      [ids],
    ),
    heldAmong(tx, ids),
  ]);
  const ripe: Ripe[] = [];
  const putOff: { caseId: string; dueAt?: Date; tryAt?: Date }[] = [];
  for (const archival of archivals) {
    const { caseId, endedAt, requestedBy } = archival;
    const file = files.get(caseId) as CaseFile;
    const dueAt = requestedBy ? file.now : dueAtOf(file.models.model, file.policy, endedAt);
    const isPrevented = held.has(caseId) || ![...file.incidents.values()].every(isArchiversOwn);
    if (!dueAt || file.row.archivedAt) putOff.push({ caseId });
    else if (dueAt > file.now) putOff.push({ caseId, dueAt, tryAt: dueAt });
    else if (isPrevented) putOff.push({ caseId, dueAt: archival.dueAt });
    else ripe.push({ ...archival, file });
  }
  if (putOff.length === 0) return ripe;
  await tx.query(
    `with put_off as (
       select * from jsonb_to_recordset($1::jsonb) as put_off ("caseId" uuid, "dueAt" timestamptz, "tryAt" timestamptz)
     ), dropped as (
       delete from caseline.archivals using put_off where case_id = "caseId" and "dueAt" is null
     )
     update caseline.archivals set due_at = "dueAt", try_at = "tryAt" from put_off
     where case_id = "caseId" and "dueAt" is not null`,
    [JSON.stringify(putOff)],
  );
  return ripe;
}

/**
 * Removes the data of these locked cases from the tables that are indexed by case, and leaves the rest to a sweep.
 * A task keeps its row: the timeline takes its name from there, and a late reply must be known for what it is.
 */
export async function dropData(tx: Transaction, files: CaseFile[]): Promise<void> {
  if (files.length === 0) return;
  for (const file of files) {
    const { status, process } = file.row;
    file.state = { status, dossier: {}, process: { nextTokenId: process.nextTokenId, tokens: [], collections: {} } };
    file.row.archivedAt ??= file.now;
    file.row.variableTypes = null;
    file.changes.incidents.clear();
  }
  const ids = files.map(({ id }) => id);
  const ofThem = 'case_id = any($1::uuid[])';
  await Promise.all([
    tx.query(
      `update caseline.cases set archived_at = archived.at
       from unnest($1::uuid[], $2::timestamptz[]) as archived (id, at) where cases.id = archived.id`,
      [ids, files.map(({ row }) => row.archivedAt?.toISOString())],
    ),
    tx.query(`update caseline.history set trace = null where ${ofThem} and trace is not null`, [ids]),
    tx.query(
      `update caseline.tasks
       set draft = null, draft_by = null, supplied = null, last_failure = null, lost_leases = null, external = null,
           spec = jsonb_strip_nulls(jsonb_build_object('kind', spec -> 'kind', 'taskType', spec -> 'taskType'))
       where ${ofThem}`,
      [ids],
    ),
    tx.query(`delete from caseline.incidents where ${ofThem}`, [ids]),
    tx.query(`delete from caseline.archivals where ${ofThem}`, [ids]),
    sweepLater(tx, ids),
  ]);
}
