import { modelKeysIn, moveTokens, type TokenMove } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { adopt, requireActive } from '../cases/run-engine.js';
import type { ActionOf, Cause } from '../commands.js';
import { versionOf } from '../models/keys.js';
import { isInline } from '../tasks/task-rows.js';
import { aboutTask } from '../tasks/task-steps.js';
import { Obstructed, obstaclesInStore } from './obstacles.js';
import { resolveSpentTimers } from './rows.js';

/** Checks the move, and returns what carries it out. */
export function planMove(file: CaseFile, cause: Cause, action: ActionOf<'MoveTokens'>): () => void {
  requireActive(file);
  const outcome = moveTokens(
    file.models.model,
    file.state,
    { ...action, shownAt: placesShown(file) },
    file.stepContext,
  );
  if (outcome.kind === 'obstructed') throw new Obstructed('MOVE_REFUSED', outcome.obstacles);
  const obstacles = obstaclesInStore(file, outcome);
  if (obstacles.length > 0) throw new Obstructed('MOVE_REFUSED', obstacles);
  return () => {
    const modelKey = [...modelKeysIn(file.state)].find((key) => versionOf(key).type === action.process);
    file.record(cause, { type: 'TokensMoved', modelKey });
    if (action.edit) file.record(cause, { type: 'DossierEdited' });
    adopt(file, cause, outcome);
    resolveSpentTimers(file, cause);
  };
}

function placesShown({ tasks, incidents }: CaseFile): TokenMove['shownAt'] {
  return [
    ...[...tasks.values()]
      .filter(isInline)
      .flatMap((task) => [null, task.lastFailure].map((at) => ({ ...aboutTask(task, at), tokenId: task.tokenId }))),
    ...[...incidents.values()].flatMap(({ elementId, modelKey, command }) =>
      elementId && command?.action.type === 'Continue'
        ? { elementId, modelKey: modelKey ?? undefined, tokenId: command.action.tokenId }
        : [],
    ),
  ];
}
