import type { Database, Queries } from '../database/database.js';

/** One thing that has gone wrong. These are printed by `recover --json`. */
export interface Finding {
  kind: 'slot' | 'connector' | 'topics' | 'schemas' | 'restore';
  detail: string;
  /** Those that have lost their records, or whose records can no longer be read. */
  topics?: string[];
}

export interface RecoveryState {
  /** What awaits repair, as far as the database alone can tell. */
  findings: Finding[];
  /** The same as a sentence with the fix. While it is set, nothing may be pruned. */
  obstacle?: string;
  /** No process may run the namespace. */
  isHalted: boolean;
  /** Changes with each halt, so that a process which slept through one still learns of it. */
  haltedAt: string | null;
  /** The server has been started since the database was last compared with Kafka. */
  needsComparing: boolean;
}

const here = `(select system_identifier from pg_control_system()) || '/' || recovery.tableoid`;

/** SQL for the row of `recovery`: nothing awaits repair, and neither kind of restore can have gone unnoticed. */
export const allIsWell = `findings = '[]' and home = ${here} and compared_for = pg_postmaster_start_time()`;

const copied: Finding = { kind: 'restore', detail: 'The database was restored from a dump.' };

export const slotIsGone: Finding = { kind: 'slot', detail: 'The replication slot has been lost.' };

export async function recoveryState(db: Queries): Promise<RecoveryState> {
  const [row] = await db.query<RecoveryState & { isCopy: boolean }>(
    `select findings, is_halted as "isHalted", halted_at::text as "haltedAt", home <> ${here} as "isCopy",
            compared_for <> pg_postmaster_start_time() as "needsComparing"
     from caseline.recovery`,
  );
  if (!row) throw new Error('The table "recovery" is empty. Is a restore still under way?');
  const { isCopy, ...state } = row;
  const findings = merged(state.findings, isCopy ? [copied] : []);
  const obstacle = findings[0] && `${findings[0].detail} Run "caseline recover".`;
  return { ...state, findings, obstacle, isHalted: state.isHalted || isCopy };
}

/** One of each kind. The earlier one is kept, since a repair changes what can be seen. */
export function merged(earlier: Finding[], later: Finding[]): Finding[] {
  const byKind = new Map<Finding['kind'], Finding>();
  for (const finding of [...earlier, ...later]) {
    const { topics = [], ...first } = byKind.get(finding.kind) ?? finding;
    const all = [...new Set([...topics, ...(finding.topics ?? [])])];
    byKind.set(finding.kind, { ...first, ...(all.length > 0 && { topics: all }) });
  }
  return [...byKind.values()];
}

/** Whether processes must stand still for its repair: their groups are moved, or the ids that they write change. */
export const needsHalt = ({ kind }: Finding): boolean => kind !== 'slot' && kind !== 'connector';

export async function recordFindings(db: Queries, findings: Finding[]): Promise<void> {
  await db.query(
    `update caseline.recovery
     set findings = $1, is_halted = $2, halted_at = case when $2 then now() else halted_at end`,
    [JSON.stringify(findings), findings.some(needsHalt)],
  );
}

/** A connector without offsets would make itself a new slot, and go on behind the gap as if all were well. */
export async function noteIfSlotIsGone(db: Database): Promise<void> {
  await db.query(
    `update caseline.recovery set findings = $1
     where findings = '[]' and (select name from caseline.relay) = 'debezium'
       and not exists (select from pg_replication_slots where slot_name = $2 and database = current_database())`,
    [JSON.stringify([slotIsGone]), db.namespace],
  );
}

/** From now on this database is the namespace's, and processes may run on it. */
export async function endHalt(db: Queries): Promise<void> {
  await db.query(
    `update caseline.recovery set is_halted = false, home = ${here}, compared_for = pg_postmaster_start_time()`,
  );
}

export async function endRecovery(db: Queries): Promise<void> {
  await db.query(`update caseline.recovery set findings = '[]', restarts = 0, restart_at = now()`);
}

/** Halts the namespace if the comparison has found something, unless another process or a repair came first. */
export async function noteComparison(db: Queries, finding: Finding | undefined): Promise<void> {
  await db.query(
    `update caseline.recovery
     set compared_for = pg_postmaster_start_time(), findings = findings || $1::jsonb, is_halted = is_halted or $2
     where compared_for <> pg_postmaster_start_time()`,
    [JSON.stringify(finding ? [finding] : []), finding !== undefined],
  );
}
