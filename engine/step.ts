import type { Accepted, CaseState, EngineCommand, Failure, Start, Step, StepContext } from './contract.js';
import type { Model } from './model/model.js';
import { admit } from './run/admit.js';
import { runAtStart } from './run/at-start.js';
import { misfitIn } from './run/dossier-check.js';
import { drive } from './run/drive.js';
import { Run } from './run/run.js';
import { ROOT_ID } from './state.js';

/**
 * What a command does to a case. `admit` takes it in, or rejects it. `drive` then runs one `stretch` after another, each
 * from save point to save point. A stretch is a series of `move`s, and a move asks the element's file in `elements/`.
 */
export function step(model: Model, state: CaseState, command: EngineCommand, context: StepContext): Step {
  if (state.status !== 'active') return { kind: 'rejected', rejection: caseNotActive(state) };
  const run = new Run(model, state, context);
  const addressee = 'tokenId' in command ? run.tokens.find(command.tokenId) : undefined;
  const rejection = admit(run, command) ?? misfitIn(run, state.dossier);
  if (rejection) return { kind: 'rejected', rejection };
  run.reportChanges(addressee);
  if (command.type !== 'Continue') drive(run);
  // The case has changed since the rehearsal, so that its results no longer fit.
  else if (!drive(run, command.results)) return step(model, state, { ...command, results: [] }, context);
  return run.result();
}

/** Never refuses: if the first stretch fails, the case stands at the save point before its start event. */
export function startCase(model: Model, start: Start, context: StepContext): Accepted {
  const run = runAtStart(model, start, context);
  const given = run.data.dossier.snapshot();
  run.start([run.tokens.get(ROOT_ID)]);
  drive(run);
  const started = run.result();
  const variables = Object.keys(given)
    .sort()
    .map((name) => ({ name, after: given[name] }));
  return variables.length > 0 ? { ...started, changes: [{ variables }, ...started.changes] } : started;
}

const caseNotActive = ({ status }: CaseState): Failure => ({
  code: 'CASE_NOT_ACTIVE',
  message: `The case is ${status}, so nothing more can happen in it.`,
  fix: 'Start a new case.',
});
