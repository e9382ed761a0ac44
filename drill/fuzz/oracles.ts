import { inspect, isDeepStrictEqual } from 'node:util';

const shown = (value: unknown): string =>
  inspect(value, { depth: 6, maxStringLength: 200, maxArrayLength: 10, breakLength: Number.POSITIVE_INFINITY });

/** The first line tells the kinds of fault apart, so the evidence goes on the next. */
export function demand(holds: unknown, otherwise: string, ...evidence: unknown[]): asserts holds {
  if (!holds) throw new Error([otherwise, ...evidence.map(shown)].join('\n'));
}

export const demandSame = (found: unknown, wanted: unknown, otherwise: string): void =>
  demand(isDeepStrictEqual(found, wanted), otherwise, found, wanted);

/** What JavaScript or Node says when code stumbles. It tells a user neither the cause nor the fix. */
const stumble =
  /Cannot (read|convert|mix)|is not (a function|iterable)|call stack|Invalid (typed )?(array|string) length|It must be >=|buffer bounds/;

export const demandNamed = (fault: string): void => demand(!stumble.test(fault), 'The error has no name.', fault);

/** Plain data with nothing of the host in it, of at most this many characters and items when written out. */
export function demandJson(value: unknown, mostSize: number): void {
  let size = 0;
  for (const pending = [value]; pending.length > 0; ) {
    const part = pending.pop();
    size += typeof part === 'string' ? part.length : 1;
    demand(size <= mostSize, 'The value is larger than its limit.');
    if (part === null || typeof part === 'string' || typeof part === 'boolean' || Number.isFinite(part)) continue;
    const prototype = typeof part === 'object' && Object.getPrototypeOf(part);
    demand(prototype === Object.prototype || prototype === Array.prototype, 'The value is not JSON.', part);
    for (const item of Array.isArray(part) ? part : Object.entries(part as object).flat()) pending.push(item);
  }
}
