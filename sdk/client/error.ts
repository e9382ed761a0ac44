import type { Json } from './operations.generated.js';

/** What Caseline refused, or why it could not be asked. */
export class CaselineError extends Error {
  override readonly name = 'CaselineError';
  /** Stable, as in the API's problems. `UNREACHABLE` and `UNEXPECTED_ANSWER` are the client's own. */
  readonly code: string;
  /** 0 if no answer came. */
  readonly status: number;
  readonly fix: string;
  /** What else the problem has, such as `violations` or `holder`. */
  readonly details: Record<string, Json>;

  constructor({ code, status, detail, fix, title: _, ...details }: Problem, options?: ErrorOptions) {
    super(detail, options);
    this.code = code;
    this.status = status;
    this.fix = fix;
    this.details = details as Record<string, Json>;
  }
}

export interface Problem {
  code: string;
  status: number;
  detail: string;
  fix: string;
  [more: string]: Json;
}
