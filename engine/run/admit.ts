import type { EngineCommand, Failure, TokenId } from '../contract.js';
import { bothEdits } from '../dossier/edit.js';
import { addTask, withdrawTask } from '../plan/one-offs.js';
import { reviewPhasesAround } from '../plan/watch.js';
import { isMove, ROOT_ID, type Thrown, type Token } from '../state.js';
import { storeResult } from './calls.js';
import { discard } from './cancel.js';
import type { Run } from './run.js';
import { endWait, fire, subscriptionsTo } from './subscriptions.js';
import { findCatcher } from './throwing.js';
import { notCaught, thrownError } from './thrown.js';

type Command<Type> = Extract<EngineCommand, { type: Type }>;

/**
 * Takes a command into the case and says which tokens are to move, or says why it does not fit.
 * Nothing here may fail, and a save point follows. So what a command carries is never lost to a rollback.
 */
export function admit(run: Run, command: EngineCommand): Failure | undefined {
  run.isPrompted = command.type !== 'Continue';
  switch (command.type) {
    case 'CompleteTask':
      return atTask(run, command, completeTask);
    case 'Escalate':
      return atTask(run, command, escalate);
    case 'ChangeTask':
      return atTask(run, command, changeTask);
    case 'Continue':
      return resume(run, command.tokenId);
    case 'Trigger':
      return trigger(run, command);
    case 'Signal':
      run.start(subscriptionsTo(run, { kind: 'signal', ...command }).map((each) => fire(run, each, command.variables)));
      return undefined;
    case 'SetVariables':
      run.data.edit(command);
      return undefined;
    case 'Assign':
      return assign(run, command);
    case 'Correct':
      return correct(run, command);
    case 'AddTask':
      return addTask(run, command);
    case 'WithdrawTask':
      return atTask(run, command, withdrawTask);
    case 'ReleaseTask':
      return atTask(run, command, releaseTask);
    case 'Cancel':
      discard(run, [run.tokens.get(ROOT_ID)]);
      run.endCase('cancelled');
      return undefined;
  }
}

function atTask<C extends { tokenId: TokenId }>(
  run: Run,
  command: C,
  apply: (run: Run, task: Token, command: C) => Failure | undefined,
): Failure | undefined {
  const token = run.tokens.find(command.tokenId);
  return token?.phase === 'task' ? apply(run, token, command) : taskNotOpen(command.tokenId);
}

function completeTask(run: Run, token: Token, command: Command<'CompleteTask'>) {
  const { variables, localVariables, error, log, completedBy } = command;
  run.log(token, log);
  run.isPrompted = token.oneOff !== undefined || run.elementOf(token).type === 'userTask';
  if (token.task && completedBy) run.tokens.update(token.id, { task: { ...token.task, assignee: completedBy } });
  if (error) run.data.assign(token, variables);
  else storeResult(run, token, variables);
  if (localVariables) run.data.assignLocal(token.id, localVariables);
  endWait(run, token);
  if (!error) {
    run.proceed(token, 'completing');
    return undefined;
  }
  run.wait(token, 'children');
  return startThrow(run, token, thrownError({ ...error, variables }));
}

function assign(run: Run, { tokenId, variables, localVariables }: Command<'Assign'>): Failure | undefined {
  const token = run.tokens.find(tokenId);
  if (!token) return taskNotOpen(tokenId);
  run.data.assign(token, variables);
  run.data.assignLocal(tokenId, localVariables);
  return undefined;
}

function escalate(run: Run, token: Token, { code, variables }: Command<'Escalate'>) {
  run.data.assign(token, variables);
  return startThrow(run, token, { kind: 'escalation', code });
}

/** The throw is a move of its own, after the save point. Here it is only made sure that something catches it. */
function startThrow(run: Run, task: Token, thrown: Thrown): Failure | undefined {
  if (!findCatcher(run, task, thrown)) return notCaught(run.elementOf(task).id, thrown);
  run.start([run.tokens.create(task.elementKey, task, { phase: 'throwing', thrown })]);
  return undefined;
}

function changeTask(run: Run, token: Token, { changes }: Command<'ChangeTask'>) {
  if (!token.task) return undefined;
  run.tokens.update(token.id, { task: { ...token.task, ...changes } });
  const isAssigned = changes.assignee !== undefined && changes.assignee !== token.task.assignee;
  const { catchers } = run.elementOf(token);
  const kinds = isAssigned ? ['update', 'assignment'] : ['update'];
  const listeners = kinds.flatMap((kind) => catchers.filter(({ event }) => event.kind === kind));
  run.start(listeners.map(({ key }) => run.tokens.create(key, token, { phase: 'firing' })));
  return undefined;
}

function releaseTask(run: Run, token: Token) {
  reviewPhasesAround(run, token);
  return undefined;
}

function resume(run: Run, tokenId: TokenId): Failure | undefined {
  const token = run.tokens.find(tokenId);
  if (!token || !isMove(token.phase)) return notAtSavePoint(tokenId);
  if (token.isDeferred) {
    run.tokens.update(token.id, { isDeferred: false });
    run.steps.resume();
  }
  run.proceed(token, token.phase);
  return undefined;
}

function correct(run: Run, { tokenId, correction }: Command<'Correct'>): Failure | undefined {
  const token = run.tokens.find(tokenId);
  if (!token || !isMove(token.phase)) return notAtSavePoint(tokenId);
  run.tokens.update(tokenId, { correction: bothEdits(token.correction ?? { variables: {} }, correction) });
  return undefined;
}

function trigger(run: Run, { tokenId, variables = {} }: Command<'Trigger'>): Failure | undefined {
  const subscription = run.tokens.find(tokenId);
  const expected = subscription?.expected?.trigger;
  if (subscription?.phase !== 'subscribed' || !expected) return notWaiting(tokenId);
  if (expected.kind === 'timer' && expected.dueAt > run.context.now) return notDue(tokenId, expected.dueAt);
  run.start([fire(run, subscription, variables)]);
  return undefined;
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
