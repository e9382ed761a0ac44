import type { Start, StepContext } from '../contract.js';
import type { Variables } from '../json.js';
import type { Model } from '../model/model.js';
import { type PlanRecord, ROOT_ID, type Token } from '../state.js';
import type { TokenEnvironment } from './environment.js';
import { Run } from './run.js';

/** A case that has yet to make its first move. */
export function runAtStart(model: Model, { dossier, startId, initiator }: Start, context: StepContext): Run {
  const names = model.starts.flatMap((start) => start.initiatorVariable ?? []);
  const given = { ...dossier, ...Object.fromEntries(names.map((name) => [name, initiator ?? null])) };
  return runWithRoot(model, names.length > 0 ? given : dossier, startId ? { startId } : {}, context);
}

/** For expressions that run outside any step. What they set is dropped. */
export function environmentOver(
  model: Model,
  dossier: Variables,
  context: StepContext,
  record?: PlanRecord,
): TokenEnvironment {
  const run = runWithRoot(model, dossier, { record }, context);
  return run.environmentOf(run.tokens.get(ROOT_ID));
}

function runWithRoot(model: Model, dossier: Variables, parts: Partial<Token>, context: StepContext): Run {
  const root: Token = { id: ROOT_ID, elementKey: model.id, phase: 'entering', ...parts };
  const process = { nextTokenId: ROOT_ID + 1, tokens: [root], collections: {} };
  return new Run(model, { status: 'active', dossier, process }, context);
}
