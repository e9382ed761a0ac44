import type { ProcessState } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import type { CaseTransaction } from '../cases/change-cases.js';
import { commandToSend } from '../cases/outgoing.js';
import { type ActionOf, automaticUser, type Cause } from '../commands.js';
import { idAt } from '../ids.js';
import { runParked } from '../lock/parking.js';
import type { Spanned } from '../telemetry/traceparent.js';
import type { Address } from './address.js';
import { addressOf, storeLetters } from './arrivals.js';
import { type Fate, saveFates } from './message-rows.js';
import type { Letter } from './post.js';
import { route } from './route.js';
import { addressesFreedBy } from './starts.js';
import {
  awaitedBeside,
  type SubscriptionChanges,
  saveSubscriptions,
  takeSubscriptionChanges,
} from './subscriptions.js';
import { takeMail } from './take.js';

/** What a locked case has for the next round of `correlate`. */
export interface Mailbox {
  thrown: Letter[];
  fates: Fate[];
  /** Where messages may lie that are to be routed, or taken. */
  toCheck: Address[];
  /** The place of a parked message that is free now. Nothing that came after it runs until it has been taken. */
  turn?: ActionOf<'TakeMessage'>;
  /** The state whose subscriptions are in the table. */
  subscribedIn: ProcessState | undefined;
}

/** They keep a transaction short. What is left goes on in the next one. */
const [mostRounds, mostMessages] = [25, 1000];

/**
 * Lets messages and subscriptions meet, as the last step of every transaction on cases. A round stores what is new,
 * routes the buffered messages that it concerns, and lets the locked cases take theirs, which may bring more. A case
 * that is not locked here is asked to check its mail.
 *
 * The table holds the order, and a case always takes the oldest. So it does not matter when such a request arrives.
 */
export async function correlate(transaction: CaseTransaction): Promise<void> {
  const { store, tx, files, keyLocks } = transaction;
  const reminders = new Reminders();
  const lockedCases = files.size;

  for (let round = 1, taken = 0; ; round++) {
    const { letters, arrivals, checks, save } = await collect(transaction);
    await keyLocks.take([...arrivals, ...checks.map(({ address }) => address)].map(({ key }) => key));
    await Promise.all([storeLetters(transaction, letters), save()]);

    const hasTime = round <= mostRounds && taken + files.size - lockedCases < mostMessages;
    const keysOf = new Map<CaseFile, Set<string>>();
    const addresses = arrivals;
    for (const { file, address } of checks) {
      const isLocked = keyLocks.has(address.key);
      if (isLocked) addresses.push(address);
      if (isLocked && hasTime) keysOf.set(file, (keysOf.get(file) ?? new Set()).add(address.key));
      else reminders.add(file.id, file.row.lane, address);
    }
    if (addresses.length === 0) break;

    for (const message of await route(transaction, addresses, { mayStart: hasTime })) {
      const file = hasTime ? files.get(message.caseId) : undefined;
      if (!file) reminders.add(message.caseId, message.lane, message);
      else if (!keysOf.get(file)?.has(message.key)) file.mail.toCheck.push(message);
    }
    if (!hasTime) break;
    taken += await takeMail(transaction, keysOf);
  }
  for (const command of reminders.commands(tx.now)) transaction.outgoing.push(commandToSend(store, command, tx.now));
}

/** Lets the locked cases take the messages that are on their way to them, without waiting to be asked. */
export async function fetchMail(transaction: CaseTransaction): Promise<void> {
  const { tx, files } = transaction;
  const routed = await tx.query<Address & { caseId: string }>(
    `select distinct case_id as "caseId", kind, name, correlation_key as key from caseline.messages
     where status = 'routed' and reason is null and address is not null and case_id = any($1::uuid[])`,
    [[...files.keys()]],
  );
  for (const { caseId, ...address } of routed) files.get(caseId)?.mail.toCheck.push(address);
  if (routed.length === 0) return;
  for (const file of files.values()) runParked(file);
  await correlate(transaction);
}

/** Empties the transaction and its cases of all that concerns messages. */
async function collect(transaction: CaseTransaction) {
  const { tx, files } = transaction;
  const letters = transaction.letters.splice(0);
  const arrivals = letters.flatMap((letter) => addressOf(letter) ?? []).concat(transaction.toRoute.splice(0));
  const checks: { file: CaseFile; address: Address }[] = [];
  const fates = [...files.values()].flatMap(({ mail }) => mail.fates.splice(0));
  const changes: SubscriptionChanges[] = [];

  for (const file of files.values()) {
    const { mail, row } = file;
    const hasEnded = row.status !== 'active' && mail.subscribedIn !== row.process;
    const change = takeSubscriptionChanges(file);
    const thrown = mail.thrown.splice(0);
    const addresses = [
      ...mail.toCheck.splice(0),
      ...(mail.turn ? [mail.turn] : []),
      ...change.gained.flatMap(({ kind, name, key }) => (key === undefined ? [] : { kind, name, key })),
      ...thrown.flatMap((letter) => addressOf(letter) ?? []),
      ...(hasEnded ? await addressesFreedBy(transaction, file) : []),
    ];
    changes.push(change);
    for (const letter of thrown) letters.push(letter);
    // Before a case takes a message, all others with that key that it waits for must have been routed: they may be older.
    for (const address of [...addresses, ...awaitedBeside(file, addresses)]) checks.push({ file, address });
  }
  const save = () => Promise.all([saveSubscriptions(tx, changes), saveFates(tx, fates)]);
  return { letters, arrivals, checks, save };
}

/** So that a command fits in a record, whatever the length of its keys. */
const addressesInCommand = 250;

/** The cases that must check their mail in a later transaction. */
class Reminders {
  readonly #byCase = new Map<string, Spanned & { lane: Cause['lane']; addresses: Address[] }>();

  add(caseId: string, lane: Cause['lane'], { kind, name, key, traceparent }: Address & Spanned): void {
    const reminder = this.#byCase.get(caseId) ?? { lane, addresses: [], traceparent };
    this.#byCase.set(caseId, reminder);
    reminder.addresses.push({ kind, name, key });
    if (lane === 'normal') reminder.lane = lane;
  }

  commands(now: Date) {
    return [...this.#byCase].flatMap(([caseId, { lane, addresses, traceparent }]) =>
      Array.from({ length: Math.ceil(addresses.length / addressesInCommand) }, () => ({
        id: idAt(now),
        caseId,
        actor: automaticUser,
        lane,
        traceparent,
        action: { type: 'CheckMail' as const, addresses: addresses.splice(0, addressesInCommand) },
      })),
    );
  }
}
