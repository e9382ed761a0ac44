/** `quick-start` suits development and tests; `throughput` starts more slowly and suits benchmarks. */
export type Tuning = 'quick-start' | 'throughput';

/** What one server is given to set itself up. */
export interface Site {
  /** For its data and configuration. It may not exist yet. */
  folder: string;
  logFile: string;
  tuning: Tuning;
  signal: AbortSignal;
}

export interface JvmSite extends Site {
  java: string;
  jars: string;
}
