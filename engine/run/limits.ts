import type { Failure } from '../contract.js';
import { StretchFailed } from '../failure.js';
import type { Json } from '../json.js';
import { measure } from '../measure.js';
import type { Token } from '../state.js';
import type { Run } from './run.js';

/** Scopes, called processes and compensation each keep data. Together they may keep this many dossiers' worth. */
const DOSSIERS_IN_STATE = 32;

/** A lap through the queue takes far longer than a move, so fewer of them make an endless loop. */
const STEPS_PER_LAP = 10;

export function checkSteps(run: Run, token: Token): void {
  const limit = run.context.limits.stepsPerTransaction;
  if (run.tokens.created() + run.laps * STEPS_PER_LAP <= limit) return;
  run.laps = 0;
  throw new StretchFailed(endlessLoop(run.elementOf(token).id, limit));
}

export function checkStateSize({ tokens, context }: Run): void {
  const limit = DOSSIERS_IN_STATE * context.limits.dossierBytes;
  let bytes = 0;
  for (const { variables, completed, loop } of tokens.all) {
    if (variables) bytes += measure(variables).bytes;
    if (completed) bytes += measure(completed as unknown as Json).bytes;
    if (loop?.items) bytes += measure(loop.items as Json).bytes;
  }
  if (bytes > limit) throw new StretchFailed(stateTooLarge(limit));
}

const endlessLoop = (elementId: string, limit: number): Failure => ({
  code: 'ENDLESS_LOOP',
  message: `The case took more than ${limit} steps without waiting, and was stopped at "${elementId}".`,
  fix: 'Correct the dossier so that the loop ends, and retry. For future cases, give the loop an exit or a task.',
});

const stateTooLarge = (limit: number): Failure => ({
  code: 'DATA_TOO_LARGE',
  message: `The variables of the case's scopes and called processes together are over the limit of ${limit} bytes.`,
  fix: `Map only the variables that each needs. The limit is ${DOSSIERS_IN_STATE} times CASELINE_MAX_DOSSIER_BYTES.`,
});
