// First, since the product reads its name as it loads.
import './machine/anonymity.js';
import type { CheckName } from '../../store/verify/checks.js';
import { startMachine } from './machine/machine.js';
import { simulate } from './simulate.js';
import { Tally } from './tally.js';

export interface Search {
  from: number;
  count: number;
  printsTrace: boolean;
  /** The search ends with the first seed that fails this check. */
  stopsAt?: CheckName;
}

/** Returns the seeds that have failed. It takes over the process for good: its clock, its timers and its chance. */
export async function searchSeeds({ from, count, printsTrace, stopsAt }: Search): Promise<number[]> {
  const machine = await startMachine((cold) => simulate(cold, 0));
  const cpuBefore = process.cpuUsage();
  const total = new Tally();
  const failed: number[] = [];
  let done = 0;
  while (done < count) {
    const seed = from + done++;
    const { findings, digest, tally } = await simulate(machine, seed, printsTrace ? console.log : undefined);
    total.include(tally);
    console.log(
      [`seed ${seed} ${findings.length > 0 ? 'FAILED' : 'passed'}, digest ${digest}`, ...findings].join('\n  '),
    );
    if (findings.length > 0) failed.push(seed);
    if (stopsAt && findings.some((finding) => finding.startsWith(`${stopsAt}:`))) break;
  }
  const { user, system } = process.cpuUsage(cpuBefore);
  console.log(`\n${total}\n`);
  console.log(
    `${done - failed.length} of ${done} seeds passed, in ${Math.round((user + system) / 1000 / done)} ms of CPU each.`,
  );
  if (failed.length > 0) console.log(`Failed: ${failed.join(', ')}`);
  return failed;
}
