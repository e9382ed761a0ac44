import { type Edit, edited } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import type { IncidentRow } from '../cases/incidents.js';
import { adopt, decide } from '../cases/run-engine.js';
import type { Cause, Command } from '../commands.js';
import { Refusal } from '../refusal.js';
import { isInline } from '../tasks/task-rows.js';
import { checkEditedSize } from './edit.js';

/**
 * Wrong data that is not in the dossier is beyond an edit: it is in the command that the incident keeps, or is written
 * anew by each retry. A correction mends it there. What this returns gives the command to run again.
 */
export function planCorrection(
  file: CaseFile,
  cause: Cause,
  { command, taskId }: IncidentRow,
  correction: Edit,
): () => Command | null {
  checkEditedSize(file, correction);
  if (command && 'variables' in command.action) {
    const action = { ...command.action, variables: edited(command.action.variables, correction) };
    return () => ({ ...command, action });
  }
  const task = file.tasks.get(taskId ?? '');
  const inlineAt = task && isInline(task) ? task.tokenId : undefined;
  const tokenId = command?.action.type === 'Continue' ? command.action.tokenId : inlineAt;
  if (tokenId === undefined) throw nothingToCorrect();
  return () => {
    adopt(file, cause, decide(file, { type: 'Correct', tokenId, correction }));
    return command;
  };
}

const nothingToCorrect = (): Refusal =>
  new Refusal(
    'REQUEST_INVALID',
    'This incident keeps no data, and no steps were rolled back for it, so there is nothing to correct.',
    'Edit the dossier or supply the result, and then retry without data.',
  );
