import { type EngineCommand, type Misfit, misfitAfter } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { Refusal } from '../refusal.js';

/** Refuses data that breaks the dossier's schema, while its sender can still be told. */
export function checkFit({ models, state, stepContext }: CaseFile, command: EngineCommand): void {
  refuseMisfit(misfitAfter(models.model, state, command, stepContext));
}

export function refuseMisfit(misfit: Misfit | undefined): void {
  if (!misfit) return;
  // Its own fix is for an incident, and a refusal raises none.
  const { code, message, violations } = misfit;
  throw new Refusal(code, message, 'Correct those fields, or the schema, and try again.', { violations });
}
