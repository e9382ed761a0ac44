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

export interface CheckResult {
  name: string;
  /** What must hold. */
  promise: string;
  /** How many of `unit` it has judged. */
  checked: number;
  unit: string;
  violations: number;
  /** The first few. */
  examples: Violation[];
  fix: string;
}

export interface Verdict {
  ok: boolean;
  checks: CheckResult[];
}
