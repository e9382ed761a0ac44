import { type Subscription, subscriptionsOf, type Variables } from '../../engine/index.js';
import type { Action, ActionOf, Cause } from '../commands.js';
import { idFrom } from '../ids.js';
import { Refusal } from '../refusal.js';
import { onCase, type Receipt, type Request, receiptOf } from '../requests.js';
import { checkResult } from '../tasks/completion.js';
import type { CaseFile } from './case-file.js';
import { adopt, decide, requireActive } from './run-engine.js';

/** Every transaction on a case reads what is parked there. */
const [mostParked, mostParkedBytes] = [1000, 4 * 1024 * 1024];

export interface Message {
  caseId: string;
  name: string;
  /** A second message with this name and id is dropped. */
  id?: string;
  payload: Variables;
  ttlMs: number;
}

export function sendMessage(actor: string, { caseId, name, id, payload, ttlMs }: Message): Request<Receipt> {
  return onCase(caseId, (file) => {
    requireActive(file);
    checkResult(file, payload);
    if (file.parked.size >= mostParked || JSON.stringify([...file.parked]).length > mostParkedBytes) {
      throw new Refusal(
        'TOO_MANY_PARKED',
        `${file.parked.size} commands already wait in case ${caseId}, which is as many or as much data as may.`,
        'Read the case to see what they wait for, and send the message again later.',
      );
    }
    const action = { type: 'DeliverMessage', name, variables: payload, expiresAt: file.inMs(ttlMs).getTime() } as const;
    const commandId = id === undefined ? undefined : idFrom(caseId, name, id);
    return receiptOf(file.enqueue({ actor, lane: 'normal' }, action, commandId));
  });
}

/** The subscription that this action would answer now. Of several for one message, the oldest. */
export function subscriptionFor(file: CaseFile, action: Action): Subscription | undefined {
  if (action.type !== 'FireTimer' && action.type !== 'DeliverMessage') return undefined;
  return subscriptionsOf(file.state).find(({ tokenId, trigger }) =>
    action.type === 'FireTimer'
      ? tokenId === action.tokenId
      : trigger.kind === 'message' && trigger.name === action.name,
  );
}

export function fireTimer(file: CaseFile, cause: Cause, action: ActionOf<'FireTimer'>): void {
  const outcome = decide(file, { type: 'Trigger', tokenId: action.tokenId });
  file.record(cause, { type: 'TimerFired', elementId: subscriptionFor(file, action)?.elementId });
  adopt(file, cause, outcome);
}

export function deliverMessage(file: CaseFile, cause: Cause, action: ActionOf<'DeliverMessage'>): void {
  requireActive(file);
  const subscription = subscriptionFor(file, action);
  if (!subscription) {
    throw new Refusal(
      'MESSAGE_NOT_AWAITED',
      `Nothing came to wait for "${action.name}" in time.`,
      'Send it again, with a new id.',
    );
  }
  const outcome = decide(file, { type: 'Trigger', tokenId: subscription.tokenId, variables: action.variables });
  file.record(cause, { type: 'MessageReceived', elementId: subscription.elementId });
  adopt(file, cause, outcome);
}
