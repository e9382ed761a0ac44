import { createHash } from 'node:crypto';

/** Alike for JSON that differs only in the order of its fields, which neither clients nor PostgreSQL keep. */
export const digestOfJson = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value, sortFields)).digest('hex');

function sortFields(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}
