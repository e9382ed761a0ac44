import { archiveCases, claimDueCases, postponeCases, returnClaims, vetCases } from '../../store/archiving/archive.js';
import type { CaseRecord, EquippedHook } from '../../store/archiving/archive.types.js';
import { readCaseRecord } from '../../store/archiving/case-record.js';
import { lacksHook, reportNeglect } from '../../store/archiving/hook-mark.js';
import { archivingFailed } from '../../store/archiving/incidents.js';
import { surveyCases } from '../../store/archiving/schedule.js';
import { sweep } from '../../store/archiving/sweep.js';
import type { TracedFailure } from '../../store/cases/incidents.js';
import { isolateFaults } from '../../store/commits/isolate-faults.js';
import type { Store } from '../../store/store.js';
import { type Loop, repeat, usingShare } from '../service.js';
import type { Agenda } from './agenda.js';
import { eachAlone } from './each-alone.js';

const intervalMs = 1000;
const surveyIntervalMs = 24 * 60 * 60_000;
const casesAtOnce = 50;
const leaseMarginMs = 60_000;

/** Archives the cases whose retention has ended. All that it knows is in the database, so any number may run. */
export async function runArchiver(store: Store, agenda: Agenda): Promise<void> {
  const { loop } = agenda;
  await Promise.all([
    agenda.attend('archivals', () => archiveDue(store, loop), intervalMs),
    agenda.attend('sweeps', () => sweepDue(store, loop), intervalMs),
    store.policy.archiving.after && survey(store, loop),
  ]);
}

async function sweepDue(store: Store, loop: Loop): Promise<'more' | 'done'> {
  try {
    return (await usingShare(0.05, loop, () => sweep(store, loop.signal))) ? 'more' : 'done';
  } catch (error) {
    if (loop.signal.aborted) return 'done';
    throw error;
  }
}

function survey(store: Store, loop: Loop): Promise<void> {
  let cursor: string | undefined;
  return repeat(loop, surveyIntervalMs, async () => {
    cursor = await usingShare(0.1, loop, () => surveyCases(store, cursor));
    return cursor === undefined ? 'done' : 'more';
  });
}

async function archiveDue(store: Store, loop: Loop): Promise<'more' | 'done'> {
  if (await lacksHook(store, store.db)) {
    await reportNeglect(store);
    return 'done';
  }
  const { hook, hookTimeoutMs } = store.policy.archiving;
  const claimed = await claimDueCases(store, casesAtOnce, (hook ? hookTimeoutMs : 0) + leaseMarginMs);
  if (claimed.length === 0) return 'done';

  const failures = new Map<string, TracedFailure>();
  const fail = (caseId: string, error: unknown): void => void failures.set(caseId, archivingFailed(error));
  const ready = hook ? await exportCases(store, loop, hook, claimed, fail) : claimed;
  await usingShare(0.5, loop, () => isolateFaults(ready, (part) => archiveCases(store, part), fail));
  if (loop.signal.aborted) await returnClaims(store, claimed);
  else {
    await isolateFaults(
      [...failures],
      (part) => postponeCases(store, new Map(part)),
      ([caseId], err) => loop.log.error({ caseId, err }, 'A case can be neither archived nor given an incident.'),
    );
  }
  return 'more';
}

/** Returns the cases that were exported. The hooks run side by side, while no connection is held. */
async function exportCases(
  store: Store,
  { signal }: Loop,
  hook: EquippedHook,
  caseIds: string[],
  fail: (caseId: string, error: unknown) => void,
): Promise<string[]> {
  const ripe: string[] = [];
  const exported: string[] = [];
  const calls: Promise<unknown>[] = [];
  async function exportOne(caseId: string): Promise<void> {
    const record = await readCaseRecord(store, caseId);
    if (!record || signal.aborted) return;
    const call = callHook(hook, record, store.policy.archiving.hookTimeoutMs, signal);
    calls.push(
      call.then(
        () => exported.push(caseId),
        (error) => fail(caseId, error),
      ),
    );
  }

  await isolateFaults(caseIds, async (part) => void ripe.push(...(await vetCases(store, part))), fail);
  await eachAlone(ripe, exportOne, fail);
  await Promise.all(calls);
  return exported;
}

/** Ends in time, or when the process stops, whether or not the hook heeds its signal. */
async function callHook(
  hook: EquippedHook,
  record: CaseRecord,
  timeoutMs: number,
  stopping: AbortSignal,
): Promise<void> {
  const abort = new AbortController();
  const stop = (): void => abort.abort(new Error('The processor is shutting down.'));
  const timer = setTimeout(() => abort.abort(new Error(`Its export did not end within ${timeoutMs} ms.`)), timeoutMs);
  stopping.addEventListener('abort', stop);
  try {
    await new Promise((resolve, reject) => {
      abort.signal.addEventListener('abort', () => reject(abort.signal.reason));
      Promise.resolve(hook(record, { signal: abort.signal })).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    stopping.removeEventListener('abort', stop);
  }
}
