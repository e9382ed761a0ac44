import { createHash, randomUUID } from 'node:crypto';

export const idPattern = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** Where a walk in the order of ids begins. */
export const beforeAllIds = '00000000-0000-0000-0000-000000000000';

let lastMs = 0;
let counter = 0;

/**
 * A version 7 UUID. Ids from one process ascend, so indexes grow at one end and `order by id` is the order of creation.
 * Built on `randomUUID`, which draws its randomness in bulk; a case needs about twenty ids.
 */
export function newId(): string {
  const now = Date.now();
  // After a clock that was far ahead has been set right, ids follow it, and for once do not ascend.
  if (now > lastMs || now < lastMs - 60_000) [lastMs, counter] = [now, 0];
  else if (++counter > 0xfff) [lastMs, counter] = [lastMs + 1, 0];
  return `${prefixAt(lastMs)}-7${counter.toString(16).padStart(3, '0')}${randomUUID().slice(18)}`;
}

/**
 * For whatever enters the inbox, which forgets by the time in an id. That is the database's, so no process's clock can
 * make a command look old. With parts, the same ones at the same time always give the same id.
 */
export function idAt(time: Date, ...parts: (string | number)[]): string {
  return prefixAt(time.getTime()) + (parts.length > 0 ? idFrom(...parts) : newId()).slice(13);
}

export const timeOfId = (id: string): Date => new Date(Number.parseInt(id.slice(0, 8) + id.slice(9, 13), 16));

/**
 * SQL for the id of an encoded command or signal, or null for other bytes. It is the first field, and follows five bytes
 * that name the schema and one with its length.
 */
export const idInRecord = (bytes: string): string =>
  `substring(encode(substring(${bytes} from 7 for 36), 'escape') from '(${idPattern.source})')::uuid`;

function prefixAt(ms: number): string {
  const hex = ms.toString(16).padStart(12, '0');
  return `${hex.slice(0, 8)}-${hex.slice(8)}`;
}

/** The same parts always give the same id. */
export function idFrom(...parts: (string | number | null)[]): string {
  const hex = createHash('sha256').update(JSON.stringify(parts)).digest('hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}
