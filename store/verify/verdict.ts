import { type BlindSpot, blindSpots, type Check, type CheckName, checks } from './checks.js';

/** One line of a client's journal: a request that was answered with success, and the ids in that answer. */
export type Acknowledged =
  | { kind: 'start'; caseId: string }
  | { kind: 'hand-in' | 'cancel' | 'command'; caseId: string; commandId: string }
  | { kind: 'message' | 'signal'; id: string };

export interface Violation {
  caseId: string | null;
  /** Names ids and numbers, and never a value of the dossier. */
  detail: string;
}

export interface CheckResult extends Check {
  name: CheckName;
  /** How many of `unit` it has judged. */
  checked: number;
  violations: number;
  /** The first few. */
  examples: Violation[];
}

export interface Unchecked {
  name: BlindSpot;
  what: string;
  /** Absent where they cannot be counted. */
  count?: number;
}

export interface Verdict {
  ok: boolean;
  checks: CheckResult[];
  /** `ok` says nothing about these. */
  unchecked: Unchecked[];
}

const mostExamples = 5;

/** Collects a verdict. It stays small however much is wrong. */
export class Tally {
  readonly #results = Object.fromEntries(
    Object.entries(checks).map(([name, check]) => [name, { name, ...check, checked: 0, violations: 0, examples: [] }]),
  ) as unknown as Record<CheckName, CheckResult>;

  readonly #unchecked = new Map<BlindSpot, Unchecked>();
  readonly #signal: AbortSignal | undefined;

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  /** Every check counts as it goes, so this is also where an interrupted one stops. */
  count(check: CheckName, checked = 1): void {
    this.#signal?.throwIfAborted();
    this.#results[check].checked += checked;
  }

  report(check: CheckName, caseId: string | null, detail: string): void {
    const result = this.#results[check];
    if (result.violations++ < mostExamples) result.examples.push({ caseId, detail });
  }

  leaveOut(name: BlindSpot, count?: number): void {
    const earlier = this.#unchecked.get(name)?.count ?? 0;
    this.#unchecked.set(name, { name, what: blindSpots[name], ...(count && { count: earlier + count }) });
  }

  get verdict(): Verdict {
    const results = Object.values(this.#results);
    const ok = results.every(({ violations }) => violations === 0);
    return { ok, checks: results, unchecked: [...this.#unchecked.values()] };
  }
}
