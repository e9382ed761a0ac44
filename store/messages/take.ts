import type { Variables } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import type { CaseTransaction } from '../cases/change-cases.js';
import { runCommand } from '../cases/run-command.js';
import { deliveryOf, subscriptionsFor } from '../cases/triggers.js';
import type { Cause } from '../commands.js';
import { obstacleTo } from '../lock/obstacles.js';
import type { ParkedRow } from '../lock/parked-rows.js';
import { parkOnRecord, runParked } from '../lock/parking.js';
import type { Spanned } from '../telemetry/traceparent.js';
import type { Address } from './address.js';

/** More messages with one key than this need no place among the parked commands: they follow those that have one. */
const mostPlaces = 100;

interface Mail extends Address, Cause, Spanned {
  messageId: string;
  caseId: string;
  payload: Variables;
  receivedAt: Date;
  /** The message whose turn it was when this one was read. */
  turn: string | null;
}

/**
 * Lets each case take, for each of these keys, the oldest message that was routed to it. Only that one: it may make the
 * case wait for an older message than the next, which is still in the buffer. Returns how many there were.
 */
export async function takeMail({ tx }: CaseTransaction, keysOf: Map<CaseFile, Set<string>>): Promise<number> {
  const files = new Map([...keysOf.keys()].map((file) => [file.id, file]));
  const wanted = [...keysOf].flatMap(([file, keys]) => {
    const turn = file.mail.turn?.messageId;
    return [...keys].map((key) => ({ caseId: file.id, key, turn }));
  });
  if (wanted.length === 0) return 0;
  const mail = await tx.query<Mail>(
    `select id as "messageId", "caseId", kind, name, key, payload, sent_by as actor, lane, turn,
            traceparent, received_at as "receivedAt"
     from jsonb_to_recordset($1::jsonb) as wanted ("caseId" uuid, key text, turn uuid), lateral (
       select * from caseline.messages
       where status = 'routed' and case_id = "caseId" and correlation_key = key and address is not null
         and (reason is null or id = turn) -- One that has a reason is parked.
       order by position limit 1
     ) as oldest
     order by position`,
    [JSON.stringify(wanted)],
  );
  for (const each of mail) {
    const { caseId, messageId, traceparent, receivedAt: since } = each;
    const file = files.get(caseId) as CaseFile;
    file.resume('take message', { messageId, traceparent, since }, () => take(file, each));
  }
  return mail.length;
}

function take(file: CaseFile, mail: Mail): void {
  const { messageId, kind, name, key } = mail;
  const { turn, toCheck } = file.mail;
  if (turn && (turn.key !== key || turn.messageId !== mail.turn)) {
    toCheck.push({ kind, name, key });
    return;
  }
  const action = { type: 'TakeMessage', messageId, kind, name, key } as const;
  const isItsPlace = ({ command: { action } }: ParkedRow) => 'messageId' in action && action.messageId === messageId;
  const place = [...file.parked].find(isItsPlace);
  const obstacle = obstacleTo(file, action);
  if (obstacle) {
    const places = [...file.parked].filter(
      ({ command: { action } }) => action.type === 'TakeMessage' && action.key === key,
    );
    if (place || places.length >= mostPlaces) return;
    parkOnRecord(file, file.command(mail, action), obstacle);
  } else {
    if (place) file.removeParked(place);
    const isAwaited = subscriptionsFor(file, action).length > 0;
    if (isAwaited) runCommand(file, file.command(mail, { ...deliveryOf(mail, 0), messageId }));
    else file.mail.fates.push({ id: messageId, status: 'buffered', reason: 'NOT_AWAITED' });
    runParked(file);
  }
  toCheck.push({ kind, name, key });
}
