/** What one look has seen, or why it has not. */
export type Sight<Facts> = { facts: Facts; failure?: undefined } | { facts?: undefined; failure: Error };

/** Anyone may send probes, as fast as they like. */
const keptMs = 250;

/**
 * A look that answers within its time and never throws. Callers share one, and no other begins before it has really
 * ended: so a server that hangs gets one question, and meanwhile everybody is told at once.
 */
export function sharedLook<Facts>(limitMs: number, look: () => Promise<Facts>): () => Promise<Sight<Facts>> {
  let current: Promise<Sight<Facts>> | undefined;
  const begin = () =>
    new Promise<Sight<Facts>>((tell) => {
      const limit = setTimeout(() => tell({ failure: new Error(`No answer within ${limitMs / 1000} s.`) }), limitMs);
      void look()
        .then(
          (facts) => tell({ facts }),
          (failure: Error) => tell({ failure }),
        )
        .then(() => {
          clearTimeout(limit);
          setTimeout(() => (current = undefined), keptMs).unref();
        });
    });
  return () => (current ??= begin());
}
