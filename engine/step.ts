import type { Accepted, CaseState, EngineCommand, Failure, Step, StepContext } from './contract.js';
import type { Variables } from './json.js';
import type { Model } from './model/model.js';
import { admit } from './run/admit.js';
import { drive } from './run/drive.js';
import { Run } from './run/run.js';
import { ROOT_ID } from './state.js';

/** Never refuses: if the first stretch fails, the case stands at the save point before its start event. */
export function startCase(model: Model, dossier: Variables, context: StepContext): Accepted {
  const root = { id: ROOT_ID, elementId: model.id, phase: 'children' } as const;
  const process = { nextTokenId: ROOT_ID + 1, tokens: [root] };
  const run = new Run(model, { status: 'active', dossier, process }, context);
  run.stopBefore(run.tokens.create(model.start.id, root.id));
  drive(run);
  return run.result();
}

export function step(model: Model, state: CaseState, command: EngineCommand, context: StepContext): Step {
  if (state.status !== 'active') return { kind: 'rejected', rejection: caseNotActive(state) };
  const run = new Run(model, state, context);
  const rejection = admit(run, command);
  if (rejection) return { kind: 'rejected', rejection };
  if (command.type !== 'Continue') drive(run);
  // The case has changed since the rehearsal, so that its results no longer fit.
  else if (!drive(run, command.results)) return step(model, state, { ...command, results: [] }, context);
  return run.result();
}

const caseNotActive = ({ status }: CaseState): Failure => ({
  code: 'CASE_NOT_ACTIVE',
  message: `The case is ${status}, so nothing more can happen in it.`,
  fix: 'Start a new case.',
});
