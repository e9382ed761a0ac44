import { setImmediate } from 'node:timers/promises';
import { type Finding, subscriptionsOf } from '../../engine/index.js';
import { CaseFile } from '../cases/case-file.js';
import { readCaseRows } from '../cases/case-rows.js';
import { openIncidentsOf } from '../cases/incidents.js';
import { planRepair } from '../cases/repairs.js';
import { type ActionOf, bySystem } from '../commands.js';
import { runParked } from '../lock/parking.js';
import { caseNotFound, Refusal } from '../refusal.js';
import type { BatchForecast, Forecast } from '../shapes/forecasts.js';
import type { Store } from '../store.js';
import { liveTasksOf } from '../tasks/task-rows.js';
import { TransactionSpans } from '../telemetry/transaction-spans.js';
import { Obstructed } from './obstacles.js';
import { loadTarget, otherModelsOf } from './targets.js';

// A dry run is the real thing, done to a copy of the case that is never written. It takes no lock.

type Change = ActionOf<'MigrateCase' | 'MoveTokens'>;

const casesAtOnce = 100;
/** A dry run is one request, which must end. */
export const mostTried = 100_000;

export async function forecastCase(store: Store, caseId: string, change: Change): Promise<Forecast> {
  const [file] = await copiesOf(store, [caseId], change);
  if (!file) throw caseNotFound(caseId);
  const before = waitsOf(file);
  const standing = () => ({ status: file.row.status, version: file.row.version });
  try {
    planRepair(file, bySystem(), change)();
  } catch (error) {
    if (error instanceof Obstructed) return { obstacles: error.obstacles, ...standing(), waits: [] };
    throw error;
  }
  runParked(file);
  const after = waitsOf(file);
  const waits = [
    ...[...before].flatMap(([name, wait]) => (after.has(name) ? [] : { ...wait, change: 'ended' as const })),
    ...[...after].map(([name, wait]) => ({
      ...wait,
      change: before.has(name) ? ('kept' as const) : ('begun' as const),
    })),
  ];
  return { obstacles: [], ...standing(), waits };
}

export async function forecastCases(
  store: Store,
  ids: string[],
  change: Change,
): Promise<Omit<BatchForecast, 'count'>> {
  const met = new Map<string, Finding & { cases: number; caseId: string }>();
  let [tried, migratable] = [0, 0];
  for (let start = 0; start < ids.length; start += casesAtOnce) {
    for (const file of await copiesOf(store, ids.slice(start, start + casesAtOnce), change)) {
      const obstacles = new Map(obstaclesTo(file, change).map((each) => [`${each.code} ${each.elementId}`, each]));
      tried++;
      if (obstacles.size === 0) migratable++;
      for (const [name, obstacle] of obstacles) {
        const known = met.get(name) ?? { ...obstacle, cases: 0, caseId: file.id };
        met.set(name, { ...known, cases: known.cases + 1 });
      }
      // People are waiting for this process too.
      await setImmediate();
    }
  }
  return { tried, migratable, obstacles: [...met.values()].sort((one, other) => other.cases - one.cases) };
}

function obstaclesTo(file: CaseFile, change: Change): Finding[] {
  try {
    planRepair(file, bySystem(), change);
    return [];
  } catch (error) {
    if (error instanceof Obstructed) return error.obstacles;
    if (error instanceof Refusal)
      return [{ code: error.code, elementId: null, message: error.message, fix: error.fix }];
    throw error;
  }
}

async function copiesOf({ db, catalogs, policy }: Store, ids: string[], change: Change): Promise<CaseFile[]> {
  const [rows, tasks, incidents] = await db.snapshot((snapshot) => [
    readCaseRows(snapshot, ids),
    liveTasksOf(snapshot, ids),
    openIncidentsOf(snapshot, ids),
  ]);
  return db.transaction(async (tx) => {
    const surroundings = { policy, pauses: [], spans: new TransactionSpans(db.namespace), now: tx.now };
    const files: CaseFile[] = [];
    for (const row of rows) {
      const isOwn = ({ caseId }: { caseId: string }) => caseId === row.id;
      const contents = { row, tasks: tasks.filter(isOwn), incidents: incidents.filter(isOwn), parked: [] };
      const file = new CaseFile(contents, await catalogs.forCase(tx, row, otherModelsOf(contents)), surroundings);
      await loadTarget(catalogs, tx, file, change);
      files.push(file);
    }
    return files;
  });
}

type Wait = Omit<Forecast['waits'][number], 'change'>;

/** By a name that lasts as long as the wait does. */
function waitsOf({ row, tasks, incidents }: CaseFile): Map<string, Wait> {
  const waits = new Map<string, Wait>();
  for (const { id, elementId } of tasks.values()) waits.set(id, { kind: 'task', elementId });
  for (const { tokenId, elementId, trigger } of subscriptionsOf(row)) {
    const dueAt = trigger.kind === 'timer' ? new Date(trigger.dueAt) : undefined;
    waits.set(`${tokenId}`, { kind: trigger.kind, elementId, dueAt });
  }
  for (const { id, phase, elementKey } of row.process.tokens) {
    if (phase === 'join') waits.set(`${id}`, { kind: 'join', elementId: elementKey });
  }
  for (const { id, elementId } of incidents.values())
    waits.set(id, { kind: 'incident', elementId: elementId ?? row.type });
  return waits;
}
