import { type Accepted, type EngineCommand, type EngineEvent, isMisfit, step } from '../../engine/index.js';
import type { Cause } from '../commands.js';
import { noteFate } from '../messages/message-rows.js';
import { letterOf } from '../messages/post.js';
import { trace } from '../records/tracing.js';
import { Refusal } from '../refusal.js';
import { checkSize } from '../storable.js';
import { createTask, endTask } from '../tasks/lifecycle.js';
import { takeListenersChanges } from '../tasks/listeners.js';
import type { CaseFile } from './case-file.js';
import { raiseIncident, resolveIncidents, type TracedFailure } from './incidents.js';

/** The command fits the case, but cannot be applied. Nothing has changed. */
export class CommandFailed extends Error {
  constructor(readonly failure: TracedFailure) {
    super(failure.message);
  }

  static by(error: Error): CommandFailed {
    if (error instanceof Refusal) return new CommandFailed(error);
    return new CommandFailed({
      code: 'COMMAND_FAILED',
      message: `A command could not be applied: ${error.message}`,
      fix: 'Mend the cause, then retry the incident.',
      stack: error.stack,
    });
  }
}

/** What the engine would do. It changes nothing: `adopt` does. */
export function decide(file: CaseFile, command: EngineCommand): Accepted {
  requireActive(file);
  let outcome: ReturnType<typeof step>;
  try {
    outcome = step(file.models.model, file.state, command, file.stepContext);
    if (outcome.kind === 'accepted' && outcome.state.dossier !== file.row.dossier) {
      checkSize(outcome.state.dossier, 'The dossier', file.policy.limits);
    }
  } catch (error) {
    throw CommandFailed.by(error as Error);
  }
  if (outcome.kind === 'accepted') return outcome;
  // A result that was accepted is kept, even if a migration has since taken away what catches its error.
  if (isMisfit(outcome.rejection) || outcome.rejection.code === 'ERROR_NOT_CAUGHT')
    throw new CommandFailed(outcome.rejection);
  throw new Refusal('COMMAND_OUTDATED', outcome.rejection.message, outcome.rejection.fix);
}

export function requireActive({ row: { id, status } }: CaseFile): void {
  if (status === 'active') return;
  throw new Refusal('CASE_NOT_ACTIVE', `Case ${id} is ${status}.`, 'Nothing more can happen in it. Start a new case.');
}

/** Takes the engine's new state, and turns its events into tasks, commands, incidents and history. */
export function adopt(file: CaseFile, { actor, lane }: Cause, { state, events, changes }: Accepted): void {
  file.state = state;
  // What follows bulk work is bulk work, and so is all the background work of a low case.
  const cause = { actor, lane: file.row.lane === 'bulk' ? 'bulk' : lane } as const;
  trace(file, cause, changes);
  for (const event of events) react(file, cause, event);
}

function react(file: CaseFile, cause: Cause, event: EngineEvent): void {
  switch (event.type) {
    case 'ElementEntered':
    case 'ElementCompleted':
    case 'ElementCancelled':
    case 'Logged':
    case 'MilestoneReached':
    case 'DecisionEvaluated':
      file.record(cause, event);
      break;
    case 'TaskExpired':
    case 'Withdrawn': {
      const task = file.taskAt(event.tokenId);
      if (task) endTask(file, cause, task, event.type === 'TaskExpired' ? 'expired' : 'cancelled');
      resolveIncidents(
        file,
        cause,
        ({ command }) => command?.action.type === 'Continue' && command.action.tokenId === event.tokenId,
      );
      break;
    }
    case 'CaseCompleted':
    case 'CaseCancelled':
      for (const { command } of file.incidents.values())
        if (command) noteFate(file, command, 'unmatched', 'CASE_NOT_ACTIVE');
      resolveIncidents(file, cause, ({ command }) => command !== null);
      file.row.pausedBy = null;
      file.record(cause, event);
      break;
    case 'TaskChanged': {
      const task = file.taskAt(event.tokenId);
      if (task) takeListenersChanges(file, cause, task, event.changes);
      break;
    }
    case 'TaskCreated':
      createTask(file, cause, event);
      break;
    case 'Deferred':
      file.enqueue(event.bulk ? { ...cause, lane: 'bulk' } : cause, { type: 'Continue', tokenId: event.tokenId });
      file.record(cause, { type: 'ElementDeferred', elementId: event.elementId, modelKey: event.modelKey });
      break;
    case 'Sent': {
      const { kind, name, key: correlationKey, payload } = event;
      const letter = letterOf(cause, { kind, name, correlationKey, payload });
      file.mail.thrown.push({ ...letter, fromCaseId: file.id, traceparent: file.spans.current });
      break;
    }
    case 'Failed':
      // The engine does no I/O, so waiting cannot heal its failures.
      raiseIncident(file, cause, {
        elementId: event.elementId,
        modelKey: event.modelKey,
        failure: event.failure,
        command: file.command(cause, { type: 'Continue', tokenId: event.tokenId }),
      });
      break;
    default:
      event satisfies never;
  }
}
