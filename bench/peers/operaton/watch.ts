import { setTimeout } from 'node:timers/promises';

/**
 * Operaton cannot hold a call until a case gets somewhere, so the caller has to ask. One look serves all who wait,
 * because a look for each would slow down the cases that they wait for.
 *
 * `look` returns what it has found, by case. The function returned waits until something is found for one case.
 */
export function watch(everyMs: number, look: (caseIds: string[]) => Promise<[string, string][]>) {
  const awaited = new Set<string>();
  let nextLook: Promise<Map<string, string>> | undefined;

  async function lookSoon(): Promise<Map<string, string>> {
    await setTimeout(everyMs);
    const found = new Map(await look([...awaited]));
    nextLook = undefined;
    return found;
  }
  return async (caseId: string): Promise<string> => {
    awaited.add(caseId);
    for (;;) {
      nextLook ??= lookSoon();
      const found = (await nextLook).get(caseId);
      if (found === undefined) continue;
      awaited.delete(caseId);
      return found;
    }
  };
}
