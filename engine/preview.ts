import type { CaseState, EngineCommand, Start, StepContext } from './contract.js';
import type { Misfit } from './dossier/schema.js';
import type { Variables } from './json.js';
import type { Model } from './model/model.js';
import { admit } from './run/admit.js';
import { runAtStart } from './run/at-start.js';
import { misfitIn } from './run/dossier-check.js';
import { Run } from './run/run.js';

// What a start or a command would make of the dossier, for a caller who waits for an answer. No token moves.

/** For a caller who can be told that the dossier breaks the schema. In a case that is started anyway, it is an incident. */
export function misfitAtStart(model: Model, start: Start, context: StepContext): Misfit | undefined {
  return model.dossierSchema && misfitIn(runAtStart(model, start, context));
}

/** Whether `step` would reject the command because its data breaks the schema. */
export function misfitAfter(
  model: Model,
  state: CaseState,
  command: EngineCommand,
  context: StepContext,
): Misfit | undefined {
  if (!model.dossierSchema) return undefined;
  const run = new Run(model, state, context);
  return admit(run, command) ? undefined : misfitIn(run, state.dossier);
}

/** The dossier with the command's own data in it, before any mapping or script has run. */
export function dossierAfter(model: Model, state: CaseState, command: EngineCommand, context: StepContext): Variables {
  const run = new Run(model, state, context);
  admit(run, command);
  return run.data.dossier.snapshot();
}
