import type { Accepted, CaseState, EngineCommand, Failure, Step, StepContext, TokenId } from './contract.js';
import type { Variables } from './json.js';
import type { Model } from './model/model.js';
import { drive } from './run/drive.js';
import { Run } from './run/run.js';
import { isMove } from './state.js';

/** Never refuses: if the first stretch fails, the case stands at the save point before its start event. */
export function startCase(model: Model, dossier: Variables, context: StepContext): Accepted {
  const root = { id: 0, elementId: model.id, phase: 'children' } as const;
  const run = new Run(model, { status: 'active', dossier, process: { nextTokenId: 1, tokens: [root] } }, context);
  run.stopAtSavePoint(run.tokens.create(model.start.id, root.id), 'entering');
  return drive(run);
}

export function step(model: Model, state: CaseState, command: EngineCommand, context: StepContext): Step {
  if (state.status !== 'active') return { kind: 'rejected', rejection: caseNotActive(state) };
  const run = new Run(model, state, context);
  const rejection = admit(run, command);
  return rejection ? { kind: 'rejected', rejection } : drive(run);
}

/** Brings a token to a save point. Nothing here may fail, so what a command carries is never lost to a rollback. */
function admit(run: Run, command: EngineCommand): Failure | null {
  const token = run.tokens.find(command.tokenId);
  switch (command.type) {
    case 'CompleteTask':
      if (token?.phase !== 'task') return taskNotOpen(command.tokenId);
      run.assign(token, command.variables);
      run.stopAtSavePoint(token, 'completing');
      return null;
    case 'Continue':
      if (!token || !isMove(token.phase)) return notAtSavePoint(command.tokenId);
      run.stopAtSavePoint(token, token.phase);
      return null;
  }
}

const caseNotActive = ({ status }: CaseState): Failure => ({
  code: 'CASE_NOT_ACTIVE',
  message: `The case is ${status}, so nothing more can happen in it.`,
  fix: 'Start a new case.',
});

const taskNotOpen = (tokenId: TokenId): Failure => ({
  code: 'TASK_NOT_OPEN',
  message: `Token ${tokenId} has no open task. It may have been completed already.`,
  fix: 'Read the case again to see its open tasks.',
});

const notAtSavePoint = (tokenId: TokenId): Failure => ({
  code: 'NOT_AT_SAVE_POINT',
  message: `Token ${tokenId} does not stand at a save point. It may have gone on already.`,
  fix: 'Read the case again to see where it stands.',
});
