import type { Failure, StepLimits } from '../contract.js';
import { StretchFailed } from '../failure.js';
import type { Json, Variables } from '../json.js';
import { measure } from '../measure.js';
import type { Token } from '../state.js';
import { isStorable } from '../storable.js';
import type { Run } from './run.js';

/** Scopes, called processes and compensation each keep data. Together they may keep this many dossiers' worth. */
const DOSSIERS_IN_STATE = 32;

export function checkSteps(run: Run, token: Token): void {
  if (run.steps.isOverLimit) throw new StretchFailed(endlessLoop(run.elementOf(token).id, run.steps.limit));
}

/** A loop that doubles a value would otherwise fill the memory long before it runs out of steps. */
export function checkValue(name: string, value: Json, limits: StepLimits): void {
  const { bytes, depth } = measure(value);
  if (Number.isNaN(bytes) || !isStorable(name) || name === '__proto__')
    throw new StretchFailed(notStorable(`The variable "${name.slice(0, 255)}"`));
  if (bytes > limits.dossierBytes || depth >= limits.dossierDepth) throw new StretchFailed(valueTooLarge(name, limits));
}

/** To the byte, since a payload travels in one record. */
export function checkPayload(payload: Variables, limits: StepLimits): void {
  const bytes = Buffer.byteLength(JSON.stringify(payload));
  if (bytes > limits.dossierBytes) throw new StretchFailed(valueTooLarge('payload', limits));
}

/** What a command brought into the dossier was checked on its way in, so the dossier counts only if it has changed. */
export function checkStateSize(run: Run, dossierBefore: Variables): void {
  const { tokens, data, context } = run;
  const limit = DOSSIERS_IN_STATE * context.limits.dossierBytes;
  const dossier = data.dossier.snapshot();
  const { dossierBytes } = context.limits;
  if (dossier !== dossierBefore && measure(dossier).bytes > dossierBytes)
    throw new StretchFailed(dossierTooLarge(dossierBytes));
  // A step may have a thousand stretches, so all is measured again only when it may be too much.
  run.keptBytesAtMost += bytesKeptBy(run, tokens.takeWithNewData());
  if (run.keptBytesAtMost <= limit) return;
  run.keptBytesAtMost = bytesKeptBy(run, tokens.all);
  if (Number.isNaN(run.keptBytesAtMost)) throw new StretchFailed(notStorable('An item or a result that a scope keeps'));
  if (run.keptBytesAtMost > limit) throw new StretchFailed(stateTooLarge(limit));
}

function bytesKeptBy({ collections }: Run, tokens: readonly Token[]): number {
  let bytes = 0;
  for (const { id, variables, completed, loop } of tokens) {
    if (variables) bytes += measure(variables).bytes;
    if (completed) bytes += measure(completed as unknown as Json).bytes;
    if (loop) bytes += measure([loop, collections[id] ?? null] as unknown as Json).bytes;
  }
  return bytes;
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

const dossierTooLarge = (limit: number): Failure => ({
  code: 'DATA_TOO_LARGE',
  message: `The dossier would grow past the limit of ${limit} bytes.`,
  fix: 'Keep large data elsewhere, and a reference to it in the case. The limit is CASELINE_MAX_DOSSIER_BYTES.',
});

const notStorable = (what: string): Failure => ({
  code: 'DATA_NOT_STORABLE',
  message: `${what} has a NUL character, half of a surrogate pair, or the name __proto__.`,
  fix: 'Keep binary data as base64, do not cut text in the middle of a character, and give the field another name.',
});

const valueTooLarge = (name: string, { dossierBytes, dossierDepth }: StepLimits): Failure => ({
  code: 'DATA_TOO_LARGE',
  message: `The value for "${name.slice(0, 255)}" is over the limit of ${dossierBytes} bytes or ${dossierDepth} levels.`,
  fix: 'Keep large data elsewhere, and a reference to it in the case. The limits are CASELINE_MAX_DOSSIER_BYTES and CASELINE_MAX_DOSSIER_DEPTH.',
});
