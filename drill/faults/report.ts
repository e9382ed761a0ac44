import { percentile } from '../../bench/tools/statistics.js';
import type { CheckResult, Verdict, Violation } from '../../store/verify/verdict.js';
import type { Outcome } from './inflict.js';
import { kinds } from './kinds.js';

const seconds = (value: number | undefined): string => (value === undefined ? '-' : `${value.toFixed(1)} s`);

export function describeOutcome({ victim, withoutIt, afterReturn }: Outcome): string {
  const times = `without it ${seconds(withoutIt).padStart(7)}   after its return ${seconds(afterReturn).padStart(7)}`;
  return ` ${times}   ${victim}`;
}

/** In Markdown, in the order of the table of kinds. */
export function tableOf(outcomes: Outcome[]): string {
  const spread = (values: number[]) =>
    [0.5, 1].map((share) => seconds(values.length > 0 ? percentile(values, share) : undefined));
  const rows = Object.keys(kinds).flatMap((kind) => {
    const own = outcomes.filter((outcome) => outcome.kind === kind);
    if (own.length === 0) return [];
    const withoutIt = spread(own.flatMap((each) => each.withoutIt ?? []));
    return [[kind, `${own.length}`, ...withoutIt, ...spread(own.map((each) => each.afterReturn))]];
  });
  const head = ['Fault', 'Count', 'Without it: median', 'Max', 'After its return: median', 'Max'];
  const widths = head.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const line = (cells: string[]) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

/** One of the drill's own checks, in the shape of the checker's. */
export const resultOf = (
  about: { name: string } & Pick<CheckResult, 'promise' | 'checked' | 'unit'>,
  violations: Violation[],
): CheckResult => ({
  ...about,
  name: about.name as CheckResult['name'],
  violations: violations.length,
  examples: violations.slice(0, 5),
  fix: 'Read the logs that the drill has kept, and repeat it with its seed.',
});

export const withChecks = (verdict: Verdict, more: CheckResult[]): Verdict => ({
  ...verdict,
  ok: verdict.ok && more.every(({ violations }) => violations === 0),
  checks: [...verdict.checks, ...more],
});

export function checkResumption(outcomes: Outcome[], limitSeconds: number): CheckResult {
  const ours = outcomes.filter(({ kind }) => kinds[kind].isOurs);
  const promise = `Work resumes within ${limitSeconds} s of the death of a Caseline process.`;
  const late = ours.filter(({ withoutIt = Number.POSITIVE_INFINITY }) => withoutIt > limitSeconds);
  return resultOf(
    { name: 'resumption', promise, checked: ours.length, unit: 'faults' },
    late.map(({ kind, victim, withoutIt }) => ({
      caseId: null,
      detail: `${kind} of ${victim}: ${seconds(withoutIt)}.`,
    })),
  );
}
