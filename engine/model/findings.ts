import type { Failure } from '../contract.js';

export interface Finding extends Failure {
  /** Null if it concerns the file as a whole. */
  elementId: string | null;
}

/** A fault of several files together. */
export const definedTwice = (kind: 'Process' | 'Decision', id: string, otherFile: string): Finding => ({
  elementId: id,
  code: kind === 'Process' ? 'PROCESS_DEFINED_TWICE' : 'DECISION_DEFINED_TWICE',
  message: `${kind} "${id}" is also defined in ${otherFile}, so the two cannot be deployed together.`,
  fix: 'Give one of them another id, or leave one file out.',
});

/** More than anyone reads. Without a limit, the report could be many times the size of the file. */
const MAX_FINDINGS = 1000;

export class Findings {
  readonly errors: Finding[] = [];
  readonly warnings: Finding[] = [];
  readonly #warned = new Set<string>();

  error(elementId: string | null, failure: Failure): void {
    add(this.errors, { elementId, ...failure });
  }

  /** Each of an element's handlers reads its settings, but one warning is enough. */
  warn(elementId: string | null, failure: Failure): void {
    const key = `${elementId} ${failure.message}`;
    if (this.#warned.has(key)) return;
    this.#warned.add(key);
    add(this.warnings, { elementId, ...failure });
  }
}

function add(findings: Finding[], finding: Finding): void {
  if (findings.length < MAX_FINDINGS) findings.push(finding);
  else findings[MAX_FINDINGS] = tooMany;
}

const tooMany: Finding = {
  elementId: null,
  code: 'TOO_MANY_FINDINGS',
  message: `Only the first ${MAX_FINDINGS} findings are listed.`,
  fix: 'Mend these and check the file again.',
};
