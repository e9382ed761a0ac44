import type { StepContext } from '../contract.js';
import type { Variables } from '../json.js';
import type { Model } from '../model/model.js';
import { newProcess, type PlanRecord, ROOT_ID, type Token } from '../state.js';
import { Run } from './run.js';

/** For expressions that run outside any step. What they set is dropped. */
export function environmentOver(model: Model, dossier: Variables, context: StepContext, record?: PlanRecord) {
  const root: Token = { id: ROOT_ID, elementKey: model.id, phase: 'entering', record };
  const process = newProcess(root);
  return new Run(model, { status: 'active', dossier, process }, context).environmentOf(root);
}
