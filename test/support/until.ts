import { setTimeout } from 'node:timers/promises';
import { inspect } from 'node:util';

/** Looks again and again until the condition holds, and returns what it saw. A timeout shows the last sight. */
export async function until<Seen>(
  look: () => Seen | Promise<Seen>,
  condition: (seen: Seen) => unknown = Boolean,
  timeoutMs = 55_000,
): Promise<Seen> {
  const deadline = Date.now() + timeoutMs;
  for (let pauseMs = 5; ; pauseMs = Math.min(pauseMs * 2, 100)) {
    const seen = await look();
    if (condition(seen)) return seen;
    if (Date.now() > deadline)
      throw new Error(`Waited in vain for ${condition}. Last saw ${inspect(seen, { depth: 4 })}`);
    await setTimeout(pauseMs);
  }
}

/** A promise that the test settles, to hold a handler for as long as it likes. */
export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
