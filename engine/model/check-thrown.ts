import type { Failure } from '../contract.js';
import type { ThrowEvent } from '../elements/throw-event.js';
import type { Thrown } from '../state.js';
import { catcherAmong } from './catching.js';
import type { Catcher, FlowNode } from './model.js';
import { scopesAround } from './nodes.js';
import { invalidEvent } from './read-event.js';
import type { Reading } from './reading.js';
import { isExpression } from './setting.js';

/** Whether what an event throws has somewhere to go. */
export function checkThrown(thrower: ThrowEvent, { elements, findings }: Reading): void {
  const { id, event, parent } = thrower;
  const scopes = scopesAround(thrower);
  const isCaught = (thrown: Thrown) => scopes.some((scope) => catcherAmong(candidatesIn(scope, thrown), thrown));

  if (event.kind === 'cancel') {
    if (parent?.type !== 'transaction') findings.error(id, outsideTransaction(id));
    else if (!isCaught({ kind: 'cancel' })) findings.warn(id, cancelNotCaught(id));
  } else if (event.kind === 'error' && event.code && !isExpression(event.code)) {
    if (!isCaught({ kind: 'error', code: event.code })) findings.warn(id, errorNotCaught(id, event.code));
  } else if (event.kind === 'compensate' && event.activityId) {
    const activity = elements.get(`${event.activityId} body`) ?? elements.get(event.activityId);
    const inReach = scopes.slice(0, scopes.findIndex(({ isEventSubprocess }) => !isEventSubprocess) + 1);
    if (!inReach.includes(activity?.parent as FlowNode)) findings.error(id, outOfReach(id, event.activityId));
  }
}

/** By kind and code, so that many end events need not each search many catchers. */
const indexes = new WeakMap<FlowNode, Map<string, Catcher>>();

function candidatesIn(scope: FlowNode, { kind, code = '' }: Thrown): Catcher[] {
  const keyOf = ({ event }: Catcher) => `${event.kind} ${('code' in event && event.code) || ''}`;
  const index = indexes.get(scope) ?? new Map(scope.catchers.map((catcher) => [keyOf(catcher), catcher]));
  indexes.set(scope, index);
  return [`${kind} ${code}`, `${kind} `].flatMap((key) => index.get(key) ?? []);
}

const outsideTransaction = (id: string): Failure =>
  invalidEvent(
    `Cancel end event "${id}" is not directly inside a transaction.`,
    'Move it there, or use a terminate end event.',
  );

const cancelNotCaught = (id: string): Failure => ({
  code: 'CANCEL_NOT_CAUGHT',
  message: `The transaction that "${id}" cancels has no cancel boundary event, so the case would get an incident.`,
  fix: 'Attach a cancel boundary event to the transaction.',
});

const errorNotCaught = (id: string, code: string): Failure => ({
  code: 'ERROR_NOT_CAUGHT',
  message: `Nothing in this process catches the error "${code}" of "${id}". Unless a caller does, the case gets an incident.`,
  fix: 'Add an error boundary event or event subprocess, or use a plain end event.',
});

const outOfReach = (id: string, activityId: string): Failure =>
  invalidEvent(
    `"${id}" compensates "${activityId}", which is no activity in its scope.`,
    'Name an activity beside the event or, from an event subprocess, beside that.',
  );
