import { type Accepted, type EngineCommand, type EngineEvent, step } from '../../engine/index.js';
import type { Cause } from '../commands.js';
import { checkSize } from '../storable.js';
import { createTask } from '../tasks/lifecycle.js';
import type { CaseFile } from './case-file.js';
import { raiseIncident } from './incidents.js';

export function runEngine(file: CaseFile, cause: Cause, command: EngineCommand): void {
  const outcome = step(file.model, file.state, command, file.stepContext);
  if (outcome.kind === 'rejected') file.record(cause, { type: 'CommandRefused', code: outcome.rejection.code });
  else adopt(file, cause, outcome);
}

/** Takes the engine's new state, and turns its events into tasks, incidents and history. */
export function adopt(file: CaseFile, cause: Cause, { state, events }: Accepted): void {
  if (state.dossier !== file.row.dossier) checkSize(state.dossier, 'The dossier', file.policy.limits);
  file.state = state;
  for (const event of events) react(file, cause, event);
}

function react(file: CaseFile, cause: Cause, event: EngineEvent): void {
  switch (event.type) {
    case 'ElementEntered':
    case 'ElementCompleted':
    case 'CaseCompleted':
      file.record(cause, event);
      break;
    case 'TaskCreated':
      createTask(file, cause, event);
      break;
    case 'Failed':
      // The engine does no I/O, so waiting cannot heal its failures.
      raiseIncident(file, cause, {
        elementId: event.elementId,
        failure: event.failure,
        command: file.command(cause, { type: 'Continue', tokenId: event.tokenId }),
      });
      break;
    default:
      event satisfies never;
  }
}
