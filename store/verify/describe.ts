import type { CheckResult, Unchecked, Verdict } from './verdict.js';

export const describeVerdict = ({ checks, unchecked }: Verdict): string =>
  [...checks.flatMap(linesOf), ...unchecked.map(lineOf)].join('\n');

const counted = (count: number): string => count.toLocaleString('en-US');

const lineOf = ({ what, count }: Unchecked): string => `Not checked: ${what}${count ? ` (${counted(count)})` : ''}`;

function linesOf({ name, promise, checked, unit, violations, examples, fix }: CheckResult): string[] {
  const head = `${violations > 0 ? 'FAILED' : 'ok    '} ${name.padEnd(13)} ${promise} (${unit}: ${counted(checked)})`;
  if (violations === 0) return [head];
  const rest = violations - examples.length;
  const details = [
    ...examples.map(({ caseId, detail }) => (caseId ? `Case ${caseId}: ${detail}` : detail)),
    ...(rest > 0 ? [`And ${counted(rest)} more.`] : []),
    `Fix: ${fix}`,
  ];
  return [head, ...details.map((line) => `       ${line}`)];
}
