import type { UserSpec } from '../contract.js';
import type { TaskFields } from '../expressions/expression.js';
import type { Effect, EventDefinition, FlowNode } from '../model/model.js';
import { bareNode } from '../model/nodes.js';
import { readEvent } from '../model/read-event.js';
import { effectsOn, type Listener, readListeners, TASK_LISTENER_PARTS } from '../model/read-listeners.js';
import { readTaskName, readUserTask, USER_TASK_PARTS } from '../model/read-user-task.js';
import type { Reading } from '../model/reading.js';
import type { Setting } from '../model/setting.js';
import { abandon, discard } from '../run/cancel.js';
import type { Run } from '../run/run.js';
import { expectTimer } from '../run/subscriptions.js';
import { findCatcher, throwFrom } from '../run/throwing.js';
import type { Thrown, Token } from '../state.js';
import { type BpmnBehaviour, OUTSIDE_EVENTS } from './behaviour.js';
import type { TaskListener } from './task-listener.js';

const EXPIRED: Thrown = { kind: 'error', code: 'caseline:expired' };
const EVENTS = ['create', 'assignment', 'update', 'timeout', 'complete', 'delete'];

export interface UserTask extends FlowNode<'userTask'> {
  readonly taskName: Setting<string | null>;
  readonly spec: Setting<UserSpec>;
  readonly listeners: readonly Listener[];
}

export const userTask: BpmnBehaviour<UserTask> = {
  reads: [...USER_TASK_PARTS, ...TASK_LISTENER_PARTS],
  read(node, xml, reading) {
    const listeners = readListeners(node, xml, { sort: 'task', events: EVENTS }, reading);
    // A task that is interrupted before it was created has nothing to delete.
    const onDelete = effectsOn('delete', listeners).map(
      (effect): Effect =>
        (environment) =>
          environment.task && effect(environment),
    );
    return {
      ...node,
      type: 'userTask',
      taskName: readTaskName(node, reading),
      spec: readUserTask(node, xml, reading),
      listeners,
      catchers: listeners.flatMap((listener, index) => waitingListener(node, listener, index, reading) ?? []),
      onComplete: [...effectsOn('complete', listeners), ...node.onComplete],
      onInterrupt: [...onDelete, ...node.onInterrupt],
    };
  },
  hears: () => [...OUTSIDE_EVENTS, 'escalation'],

  enter(task, token, run) {
    const environment = run.environmentOf(token);
    const modelled = { name: task.taskName(environment), spec: task.spec(environment) };
    const { name, spec } = task.listeners.length > 0 ? letListenersChange(task, modelled, token, run) : modelled;
    run.emit({ type: 'TaskCreated', tokenId: token.id, ...run.placeOf(token), name, spec });
    run.wait(token, 'task');
    if (spec.expiresAt === undefined) return;
    const expected = { ...expectTimer({ dueAt: spec.expiresAt }), effect: 'interrupts' } as const;
    run.tokens.create(task.key, token, { phase: 'subscribed', expected });
  },

  /** The task has expired. Unless the model catches that, the case goes on by its flows without completing it. */
  triggered(task, token, run) {
    run.emit({ type: 'TaskExpired', tokenId: token.id });
    if (findCatcher(run, token, EXPIRED)) {
      throwFrom(run, token, EXPIRED);
      return;
    }
    discard(run, run.tokens.childrenOf(token));
    abandon(run, token);
    run.emit({ type: 'Withdrawn', tokenId: token.id });
    run.stopAtSavePoint(run.tokens.renew(token), 'leaving', task.after);
  },
};

function letListenersChange(
  { listeners }: UserTask,
  { name, spec: modelled }: { name: string | null; spec: UserSpec },
  token: Token,
  run: Run,
) {
  const {
    assignee = null,
    candidateUsers = [],
    candidateGroups = [],
    priority = null,
    dueAt = null,
    followUpAt = null,
    ...rest
  } = modelled;
  const initial: TaskFields = { name, assignee, candidateUsers, candidateGroups, priority, dueAt, followUpAt };
  const environment = run.environmentOf(run.tokens.update(token.id, { task: initial }));
  for (const effect of effectsOn('create', listeners)) effect(environment);
  if (environment.task?.fields.assignee) for (const effect of effectsOn('assignment', listeners)) effect(environment);

  const { name: changedName, ...fields } = environment.task?.fields ?? initial;
  const given = Object.entries(fields).filter(
    ([, value]) => value !== null && !(Array.isArray(value) && value.length === 0),
  );
  return { name: changedName, spec: { ...rest, ...Object.fromEntries(given) } as UserSpec };
}

function waitingListener(
  task: FlowNode,
  listener: Listener,
  index: number,
  reading: Reading,
): TaskListener | undefined {
  const { event: kind, effect, xml } = listener;
  if (kind !== 'timeout' && kind !== 'assignment' && kind !== 'update') return undefined;
  const event: EventDefinition = kind === 'timeout' ? readEvent(task.id, xml, ['timer'], reading) : { kind };
  const node = bareNode('taskListener', task, task, `listener ${index}`);
  const element: TaskListener = { ...node, isHidden: true, event, interrupts: false, effect };
  reading.elements.set(element.key, element);
  return element;
}
