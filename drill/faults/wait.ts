import { setTimeout } from 'node:timers/promises';

const patienceSeconds = 120;
const lookEveryMs = 200;

/** For requests, which are repeated until they are answered. */
export async function waitFor<Result>(what: string, work: Promise<Result>): Promise<Result> {
  const done = new AbortController();
  const inVain = setTimeout(patienceSeconds * 1000, undefined, { signal: done.signal }).then(() => {
    throw new Error(`Waited ${patienceSeconds} s in vain for ${what}.`);
  });
  return Promise.race([work, inVain]).finally(() => done.abort());
}

/** Looks until it sees `true`. A look that throws counts as "not yet", since any server may be down. */
export async function waitUntil(
  what: string,
  signal: AbortSignal,
  look: () => Promise<boolean> | boolean,
): Promise<void> {
  const deadline = performance.now() + patienceSeconds * 1000;
  while (true) {
    let cause = '';
    try {
      if (await look()) return;
    } catch (error) {
      cause = ` The last look failed: ${(error as Error).message}`;
    }
    if (performance.now() > deadline) throw new Error(`Waited ${patienceSeconds} s in vain for ${what}.${cause}`);
    await setTimeout(lookEveryMs, undefined, { signal });
  }
}
