import { addUnder } from '../../engine/groups.js';
import {
  type Named,
  type ProcessState,
  type Subscription,
  subscriptionsOf,
  type Variables,
} from '../../engine/index.js';
import type { Action, ActionOf, Cause } from '../commands.js';
import { Refusal } from '../refusal.js';
import type { CaseFile } from './case-file.js';
import { adopt, decide, requireActive } from './run-engine.js';

/** A message reaches the oldest subscription of its name, and a signal all of them. With a key, only those that have it. */
export type Delivery = ActionOf<'DeliverMessage' | 'DeliverSignal'>;

export function deliveryOf({ kind, name, key, payload }: Named & { payload: Variables }, expiresAt: number): Delivery {
  return { type: kind === 'signal' ? 'DeliverSignal' : 'DeliverMessage', name, key, variables: payload, expiresAt };
}

/** Every transaction on a case reads what is parked there. */
const [mostParked, mostParkedBytes] = [1000, 4 * 1024 * 1024];

const knownBytes = new WeakMap<Action, number>();

/** The case's own work does not count: it must not shut out the message that would end it. */
export function hasRoomToWait(file: CaseFile): boolean {
  let [count, bytes] = [0, 0];
  for (const { command } of file.parked) {
    const { action } = command;
    if (!('expiresAt' in action)) continue;
    if (!knownBytes.has(action)) knownBytes.set(action, JSON.stringify(action).length);
    [count, bytes] = [count + 1, bytes + (knownBytes.get(action) as number)];
  }
  return count < mostParked && bytes <= mostParkedBytes;
}

export function requireRoomToWait(file: CaseFile): void {
  if (hasRoomToWait(file)) return;
  throw new Refusal(
    'TOO_MANY_PARKED',
    `As many messages and signals wait in case ${file.id} as may: ${mostParked}, or 4 MiB of them.`,
    'Read the case to see what they wait for, and send this again later.',
  );
}

/** Each parked command asks again in every transaction, and a multi-instance may have a thousand subscriptions. */
const indexes = new WeakMap<ProcessState, Map<string, Subscription[]>>();

const entryFor = ({ kind, name, key }: Named): string => JSON.stringify([kind, name, key]);

function indexOf({ row: { process } }: CaseFile): Map<string, Subscription[]> {
  const known = indexes.get(process);
  if (known) return known;
  const index = new Map<string, Subscription[]>();
  for (const subscription of subscriptionsOf({ process })) {
    const { tokenId, trigger } = subscription;
    const entries =
      trigger.kind === 'timer' ? [`timer ${tokenId}`] : [entryFor(trigger), entryFor({ ...trigger, key: undefined })];
    for (const entry of new Set(entries)) addUnder(index, entry, subscription);
  }
  indexes.set(process, index);
  return index;
}

/** The subscriptions that this action would answer now. */
export function subscriptionsFor(file: CaseFile, action: Action): Subscription[] {
  if (action.type === 'FireTimer') return indexOf(file).get(`timer ${action.tokenId}`) ?? [];
  if (!('name' in action)) return [];
  const kind = 'kind' in action ? action.kind : action.type === 'DeliverSignal' ? 'signal' : 'message';
  const found = indexOf(file).get(entryFor({ kind, name: action.name, key: action.key })) ?? [];
  return kind === 'signal' ? found : found.slice(0, 1);
}

export function fireTimer(file: CaseFile, cause: Cause, action: ActionOf<'FireTimer'>): void {
  const outcome = decide(file, { type: 'Trigger', tokenId: action.tokenId });
  for (const { elementId, modelKey, tokenId, trigger } of subscriptionsFor(file, action)) {
    const evidence = { timer: tokenId, dueAt: trigger.kind === 'timer' ? trigger.dueAt : undefined };
    file.record(cause, { type: 'TimerFired', elementId, modelKey, evidence });
  }
  adopt(file, cause, outcome);
}

export function deliver(file: CaseFile, cause: Cause, action: Delivery): void {
  requireActive(file);
  const { name, key, variables } = action;
  const subscriptions = subscriptionsFor(file, action);
  if (!subscriptions[0]) {
    // Only lack of room keeps it from being parked before its time is up.
    if (action.expiresAt > file.now.getTime()) requireRoomToWait(file);
    throw new Refusal('MESSAGE_NOT_AWAITED', `Nothing came to wait for "${name}" in time.`, 'Send it again.');
  }
  const isSignal = action.type === 'DeliverSignal';
  const { tokenId } = subscriptions[0];
  const outcome = decide(
    file,
    isSignal ? { type: 'Signal', name, key, variables } : { type: 'Trigger', tokenId, variables },
  );
  for (const { elementId, modelKey } of subscriptions)
    file.record(cause, { type: isSignal ? 'SignalReceived' : 'MessageReceived', elementId, modelKey });
  adopt(file, cause, outcome);
}
