import type { StepLimits } from './contract.js';

export const DEFAULT_LIMITS = {
  stepsPerTransaction: 10_000,
  loopItems: 10_000,
  callDepth: 100,
  dossierBytes: 512 * 1024,
  dossierDepth: 64,
  modelBytes: 5 * 1024 * 1024,
} satisfies StepLimits & { modelBytes: number };

/** Thrown in place of an incident when a task's attempts run out, if the model catches this very code. */
export const UNAVAILABLE = 'caseline:unavailable';

/** For a task whose model says nothing about retries. */
export const DEFAULT_ATTEMPTS = 3;

/** How long a message is kept for a case that does not wait for it yet. */
export const DEFAULT_MESSAGE_TTL_MS = 3_600_000;

/** A year. */
export const MAX_MESSAGE_TTL_SECONDS = 366 * 24 * 3600;
