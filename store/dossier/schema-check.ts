import { type EngineCommand, type Misfit, misfitAfter } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { Refusal } from '../refusal.js';

/** Refuses data that breaks the dossier's schema, while its sender can still be told. */
export function checkFit({ models, state, stepContext }: CaseFile, command: EngineCommand): void {
  refuseMisfit(misfitAfter(models.model, state, command, stepContext));
}

export function refuseMisfit(misfit: Misfit | undefined): void {
  if (!misfit) return;
  const { code, message, fix, violations } = misfit;
  throw new Refusal(code, message, fix, { violations });
}
