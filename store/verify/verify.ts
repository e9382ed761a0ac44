import type { Store } from '../store.js';
import type { Acknowledged, Verdict, Violation } from './verdict.js';

export interface VerifyOptions {
  /** Nothing is on its way any more, so whatever has not arrived is lost. */
  atRest?: boolean;
  acknowledged?: Iterable<Acknowledged>;
}

export async function verify({ db }: Store, _options: VerifyOptions = {}): Promise<Verdict> {
  const cases = await db.query<Violation & { isWhole: boolean }>(
    `select id as "caseId", 'Its history has a gap.' as detail,
            sequence = (select count(*) from caseline.history where case_id = cases.id) as "isWhole"
     from caseline.cases where archived_at is null`,
  );
  const broken = cases.filter(({ isWhole }) => !isWhole);
  const check = {
    name: 'event-numbers',
    promise: 'Event numbers have no gaps.',
    checked: cases.length,
    unit: 'cases',
    violations: broken.length,
    examples: broken.slice(0, 5),
    fix: 'Restore the history from a backup.',
  };
  return { ok: broken.length === 0, checks: [check] };
}
