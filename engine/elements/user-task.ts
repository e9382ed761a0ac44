import type { FlowNode } from '../model/model.js';
import { readUserTask, USER_TASK_PARTS, type UserSpec } from '../model/read-user-task.js';
import type { Setting } from '../model/setting.js';
import { cancel } from '../run/cancel.js';
import { catchError, findCatcher } from '../run/errors.js';
import { expectTimer, subscribe } from '../run/subscriptions.js';
import type { Behaviour } from './behaviour.js';
import { openTask } from './open-task.js';

const EXPIRED = { code: 'caseline:expired' };

export interface UserTask extends FlowNode<'userTask'> {
  readonly spec: Setting<UserSpec>;
}

export const userTask: Behaviour<UserTask> = {
  reads: ['@default', ...USER_TASK_PARTS],
  read: (node, xml, reading) => ({ ...node, type: 'userTask', spec: readUserTask(node, xml, reading) }),
  hears: () => ['error', 'timer', 'message'],

  enter(task, token, run) {
    const spec = task.spec(run.environmentOf(token));
    openTask(run, token, task, spec);
    if (spec.expiresAt === undefined) return;
    subscribe(run, token, task.id, { ...expectTimer({ dueAt: spec.expiresAt }), isAttached: true });
  },

  /** The task has expired. Unless the model catches that, the case goes on by its flows without completing it. */
  triggered(task, token, run) {
    const catcher = findCatcher(run.model, run.tokens.all, token, EXPIRED.code);
    if (catcher) {
      run.stopBefore(catchError(run, catcher, EXPIRED, 'expired'));
      return;
    }
    cancel(run, token, 'expired');
    run.stopAtSavePoint(run.tokens.create(task.id, token.scopeId), 'leaving', task.after);
  },
};
