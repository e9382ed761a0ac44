import type { Accepted, CaseState, EngineCommand, Failure, Start, Step, StepContext } from './contract.js';
import type { Misfit } from './dossier/schema.js';
import type { Variables } from './json.js';
import type { Model } from './model/model.js';
import { admit } from './run/admit.js';
import { drive } from './run/drive.js';
import { Run } from './run/run.js';
import { newProcess, ROOT_ID, type Token } from './state.js';

/** Never refuses: if the first stretch fails, the case stands at the save point before its start event. */
export function startCase(model: Model, start: Start, context: StepContext): Accepted {
  const run = begin(model, start, context);
  const given = run.data.dossier.snapshot();
  run.start([run.tokens.get(ROOT_ID)]);
  drive(run);
  const started = run.result();
  const variables = Object.keys(given)
    .sort()
    .map((name) => ({ name, after: given[name] }));
  return variables.length > 0 ? { ...started, changes: [{ variables }, ...started.changes] } : started;
}

/** For a caller who can be told that the dossier breaks the schema. In a case that is started anyway, it is an incident. */
export function misfitAtStart(model: Model, start: Start, context: StepContext): Misfit | undefined {
  return model.dossierSchema && misfitIn(begin(model, start, context));
}

function begin(model: Model, { dossier, startId, initiator }: Start, context: StepContext): Run {
  const root: Token = { id: ROOT_ID, elementKey: model.id, phase: 'entering', ...(startId && { startId }) };
  const process = newProcess(root);
  const names = model.starts.flatMap((start) => start.initiatorVariable ?? []);
  const given = { ...dossier, ...Object.fromEntries(names.map((name) => [name, initiator ?? null])) };
  return new Run(model, { status: 'active', dossier: names.length > 0 ? given : dossier, process }, context);
}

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

/** Whether `step` would reject the command because its data breaks the schema. Nothing runs on. */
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

function misfitIn({ model: { dossierSchema }, data, budget }: Run, judged?: Variables): Misfit | undefined {
  if (!dossierSchema) return undefined;
  const dossier = data.dossier.snapshot();
  return dossier === judged ? undefined : dossierSchema.judge(dossier, budget);
}

const caseNotActive = ({ status }: CaseState): Failure => ({
  code: 'CASE_NOT_ACTIVE',
  message: `The case is ${status}, so nothing more can happen in it.`,
  fix: 'Start a new case.',
});
