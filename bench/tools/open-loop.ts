import { setTimeout } from 'node:timers/promises';

/**
 * Begins `work` at jittered times, whether or not the earlier ones have ended, so that a stall shows in every sample
 * that it delays. Returns what each gave.
 */
export async function openLoop<Result>(
  perSecond: number,
  goesOn: (begun: number) => boolean,
  work: (index: number) => Promise<Result>,
): Promise<Result[]> {
  const begun: Promise<Result>[] = [];
  for (let at = performance.now(); goesOn(begun.length); at += (1000 / perSecond) * (0.5 + Math.random())) {
    await setTimeout(at - performance.now());
    begun.push(work(begun.length));
  }
  return Promise.all(begun);
}

export const tenASecond = <Result>(work: () => Promise<Result>): Promise<Result[]> =>
  openLoop(10, (begun) => begun < 200, work);

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}
