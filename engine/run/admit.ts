import type { EngineCommand, Failure, TaskResult, TokenId } from '../contract.js';
import { behaviourOf } from '../elements/index.js';
import type { Variables } from '../json.js';
import { isMove, ROOT_ID } from '../state.js';
import { cancel } from './cancel.js';
import { catchError, errorNotCaught, findCatcher } from './errors.js';
import type { Run } from './run.js';
import { endWait } from './subscriptions.js';

/**
 * Applies a command up to a save point, or says why it does not fit.
 * Nothing here may fail, so what a command carries is never lost to a rollback.
 */
export function admit(run: Run, command: EngineCommand): Failure | null {
  switch (command.type) {
    case 'CompleteTask':
      return completeTask(run, command.tokenId, command);
    case 'Continue':
      return resume(run, command.tokenId);
    case 'Trigger':
      return trigger(run, command.tokenId, command.variables ?? {});
    case 'SetVariables':
      run.assign(run.tokens.get(ROOT_ID), command.variables);
      return null;
    case 'Cancel':
      cancel(run, run.tokens.get(ROOT_ID), 'cancelled');
      run.endCase('cancelled');
      return null;
  }
}

function completeTask(run: Run, tokenId: TokenId, { variables, error }: TaskResult): Failure | null {
  const token = run.tokens.find(tokenId);
  if (token?.phase !== 'task') return taskNotOpen(tokenId);
  run.assign(token, variables);
  if (!error) {
    endWait(run, token);
    return null;
  }
  const catcher = findCatcher(run.model, run.tokens.all, token, error.code);
  if (!catcher) return errorNotCaught(token.elementId, error);
  run.stopBefore(catchError(run, catcher, error, 'error'));
  return null;
}

function resume(run: Run, tokenId: TokenId): Failure | null {
  const token = run.tokens.find(tokenId);
  if (!token || !isMove(token.phase)) return notAtSavePoint(tokenId);
  run.stopAtSavePoint(token, token.phase);
  return null;
}

function trigger(run: Run, tokenId: TokenId, variables: Variables): Failure | null {
  const subscription = run.tokens.find(tokenId);
  const expected = subscription?.expected?.trigger;
  if (!subscription || !expected) return notWaiting(tokenId);
  if (expected.kind === 'timer' && expected.dueAt > run.context.now) return notDue(tokenId, expected.dueAt);
  const owner = run.tokens.get(subscription.scopeId);
  const element = run.elementOf(subscription);
  run.assign(owner, variables);
  behaviourOf(element).triggered?.(element, owner, run, subscription);
  return null;
}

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

const notWaiting = (tokenId: TokenId): Failure => ({
  code: 'NOT_WAITING',
  message: `Token ${tokenId} waits for no timer or message. The event may have occurred, or its task may have ended.`,
  fix: 'Read the case again to see what it waits for.',
});

const notDue = (tokenId: TokenId, dueAt: number): Failure => ({
  code: 'NOT_DUE',
  message: `The timer of token ${tokenId} is not due until ${new Date(dueAt).toISOString()}.`,
  fix: 'Trigger it again then.',
});
