import { createHash } from 'node:crypto';
import { idPattern } from '../ids.js';
import { Refusal } from '../refusal.js';

/** Where a page has ended: its last row's sort key, which it may lack, and its id. */
export interface Place {
  key: string | null;
  id: string;
}

/** `list` is all that decides what the list holds, and in which order. The digest catches slips, and is no secret. */
const digestOf = (list: unknown, place: unknown[]): string =>
  createHash('sha256')
    .update(JSON.stringify([list, place]))
    .digest('base64url')
    .slice(0, 12);

export const cursorAt = (list: unknown, { key, id }: Place): string =>
  Buffer.from(JSON.stringify([digestOf(list, [key, id]), key, id])).toString('base64url');

export function placeOf(list: unknown, cursor: string, isKey: (key: string) => boolean): Place {
  const [digest, key, id] = partsOf(cursor);
  const isWhole = typeof id === 'string' && idPattern.test(id) && (key === null || typeof key === 'string');
  if (isWhole && digest === digestOf(list, [key, id]) && (key === null || isKey(key))) return { key, id };
  throw new Refusal(
    'CURSOR_INVALID',
    isWhole ? 'The cursor is from another list, filter or sort.' : 'The cursor is not one that a list has given.',
    'Pass "next" unchanged, with the same filters and sort as the page that gave it. Or begin again without a cursor.',
  );
}

function partsOf(cursor: string): unknown[] {
  try {
    return [...JSON.parse(Buffer.from(cursor, 'base64url').toString())];
  } catch {
    return [];
  }
}
