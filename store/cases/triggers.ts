import { type ProcessState, type Subscription, subscriptionsOf, type Variables } from '../../engine/index.js';
import type { Action, ActionOf, Cause } from '../commands.js';
import { idFrom } from '../ids.js';
import { Refusal } from '../refusal.js';
import { onCase, type Receipt, type Request, receiptOf } from '../requests.js';
import { checkResult } from '../tasks/completion.js';
import type { CaseFile } from './case-file.js';
import { adopt, decide, requireActive } from './run-engine.js';

/** Every transaction on a case reads what is parked there. */
const [mostParked, mostParkedBytes] = [1000, 4 * 1024 * 1024];

export type Delivery = ActionOf<'DeliverMessage' | 'DeliverSignal'>;

/** A message reaches the oldest subscription of its name, and a signal all of them. */
export interface Sending {
  type: Delivery['type'];
  caseId: string;
  name: string;
  /** A second one with this name and id is dropped. */
  id?: string;
  payload: Variables;
  ttlMs: number;
}

export function send(actor: string, { type, caseId, name, id, payload, ttlMs }: Sending): Request<Receipt> {
  return onCase(caseId, (file) => {
    requireActive(file);
    checkResult(file, payload);
    // The case's own work does not count: it must not shut out the message that would end it.
    const waiting = [...file.parked].filter(({ command }) => 'expiresAt' in command.action);
    if (waiting.length >= mostParked || JSON.stringify(waiting).length > mostParkedBytes) {
      throw new Refusal(
        'TOO_MANY_PARKED',
        `${waiting.length} messages and signals already wait in case ${caseId}, which is as many or as much data as may.`,
        'Read the case to see what they wait for, and send this again later.',
      );
    }
    const action = { type, name, variables: payload, expiresAt: file.inMs(ttlMs).getTime() };
    const commandId = id === undefined ? undefined : idFrom(caseId, type, name, id);
    return receiptOf(file.enqueue({ actor, lane: 'normal' }, action, commandId));
  });
}

/** Each parked command asks again in every transaction, and a multi-instance may have a thousand subscriptions. */
const indexes = new WeakMap<ProcessState, Map<string, Subscription[]>>();

function indexOf({ row: { process } }: CaseFile): Map<string, Subscription[]> {
  const known = indexes.get(process);
  if (known) return known;
  const index = new Map<string, Subscription[]>();
  for (const subscription of subscriptionsOf({ process })) {
    const { tokenId, trigger } = subscription;
    const key = `${trigger.kind} ${trigger.kind === 'timer' ? tokenId : trigger.name}`;
    if (!index.get(key)?.push(subscription)) index.set(key, [subscription]);
  }
  indexes.set(process, index);
  return index;
}

/** The subscriptions that this action would answer now. */
export function subscriptionsFor(file: CaseFile, action: Action): Subscription[] {
  if (action.type === 'FireTimer') return indexOf(file).get(`timer ${action.tokenId}`) ?? [];
  if (action.type === 'DeliverMessage') return indexOf(file).get(`message ${action.name}`)?.slice(0, 1) ?? [];
  return (action.type === 'DeliverSignal' && indexOf(file).get(`signal ${action.name}`)) || [];
}

export function fireTimer(file: CaseFile, cause: Cause, action: ActionOf<'FireTimer'>): void {
  const outcome = decide(file, { type: 'Trigger', tokenId: action.tokenId });
  file.record(cause, { type: 'TimerFired', elementId: subscriptionsFor(file, action)[0]?.elementId });
  adopt(file, cause, outcome);
}

export function deliver(file: CaseFile, cause: Cause, action: Delivery): void {
  requireActive(file);
  const { name, variables } = action;
  const subscriptions = subscriptionsFor(file, action);
  if (!subscriptions[0]) {
    throw new Refusal(
      'MESSAGE_NOT_AWAITED',
      `Nothing came to wait for "${name}" in time.`,
      'Send it again, with a new id.',
    );
  }
  const isSignal = action.type === 'DeliverSignal';
  const { tokenId } = subscriptions[0];
  const outcome = decide(
    file,
    isSignal ? { type: 'Signal', name, variables } : { type: 'Trigger', tokenId, variables },
  );
  for (const { elementId } of subscriptions)
    file.record(cause, { type: isSignal ? 'SignalReceived' : 'MessageReceived', elementId });
  adopt(file, cause, outcome);
}
