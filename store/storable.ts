import { Refusal } from './refusal.js';
import type { Limits } from './store.js';

/** Refuses what PostgreSQL would reject or JSON would alter, and says where it is. */
export function checkStorable(value: unknown, path: string, maxDepth: number): void {
  const trail: string[] = [];
  const refuse = (fault: string, fix: string): never => {
    const place = storableText([path, ...trail].filter(Boolean).join('.'), 200);
    throw new Refusal('DATA_NOT_STORABLE', `${place} ${fault}.`, fix);
  };
  const checkText = (text: string): void => {
    if (text.includes('\0')) refuse('contains a NUL character', 'Remove it, or send binary data as base64.');
    if (!text.isWellFormed())
      refuse('contains half of a surrogate pair', 'Do not cut text in the middle of a character.');
  };
  const checkNumber = (number: number): void => {
    // From 1e21 on a number is written with an exponent, and nobody takes it to be exact.
    const lostDigits = Math.abs(number) > Number.MAX_SAFE_INTEGER && Math.abs(number) < 1e21;
    if (!Number.isFinite(number)) refuse('is not a finite number', 'Use a finite number, a string or null.');
    if (lostDigits) refuse('has more digits than a number can keep', 'Send long ids and amounts as strings.');
  };

  function check(item: unknown): void {
    if (typeof item === 'string') checkText(item);
    if (typeof item === 'number') checkNumber(item);
    if (typeof item !== 'object' || item === null) return;
    if (trail.length >= maxDepth) {
      refuse(`is nested more than ${maxDepth} levels deep`, 'Flatten it, or raise CASELINE_MAX_DOSSIER_DEPTH.');
    }
    for (const [key, child] of Object.entries(item)) {
      trail.push(key);
      checkText(key);
      if (key === '__proto__') refuse('is a name that JavaScript reserves', 'Give the field another name.');
      check(child);
      trail.pop();
    }
  }
  check(value);
}

/** Values are never changed in place. Each of a multi-instance's results would otherwise measure its whole collection. */
const knownBytes = new WeakMap<object, number>();

function bytesOf(value: unknown): number {
  const known = knownBytes.get(value as object);
  const bytes = known ?? Buffer.byteLength(JSON.stringify(value));
  if (typeof value === 'object' && value !== null) knownBytes.set(value, bytes);
  return bytes;
}

export function checkSize(data: object, what: string, { dossierBytes }: Limits): void {
  const bytes = Object.entries(data).reduce((sum, [name, value]) => sum + bytesOf(name) + bytesOf(value) + 2, 1);
  if (bytes <= dossierBytes) return;
  throw new Refusal(
    'DATA_TOO_LARGE',
    `${what} takes ${bytes} bytes as JSON, and the limit is ${dossierBytes}.`,
    'Keep documents elsewhere and store a link, or raise CASELINE_MAX_DOSSIER_BYTES.',
  );
}

/** For text that must be kept whatever it holds, such as the message of an error. */
export function storableText(text: string, maxLength: number): string {
  const cut = text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
  return cut.replaceAll('\0', '\ufffd').toWellFormed();
}
