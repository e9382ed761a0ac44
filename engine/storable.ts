import type { Failure } from './shown.types.js';

type Fault = [what: string, fix: string];

/** The first thing in a value that PostgreSQL would reject or JSON would alter, and where it is. */
export function unstorableIn(value: unknown, path: string, maxDepth: number): Omit<Failure, 'code'> | undefined {
  const trail: string[] = [];
  function faultIn(item: unknown): Fault | undefined {
    if (typeof item === 'string') return faultOfText(item);
    if (typeof item === 'number') return faultOfNumber(item);
    if (typeof item !== 'object' || item === null) return undefined;
    if (trail.length >= maxDepth) {
      return [`is nested more than ${maxDepth} levels deep`, 'Flatten it, or raise CASELINE_MAX_DOSSIER_DEPTH.'];
    }
    for (const [key, child] of Object.entries(item)) {
      trail.push(key);
      const fault = faultOfName(key) ?? faultIn(child);
      if (fault) return fault;
      trail.pop();
    }
    return undefined;
  }
  const fault = faultIn(value);
  if (!fault) return undefined;
  const place = storableText([path, ...trail].filter(Boolean).join('.'), 200);
  return { message: `${place} ${fault[0]}.`, fix: fault[1] };
}

const faultOfName = (name: string): Fault | undefined =>
  name === '__proto__' ? ['is a name that JavaScript reserves', 'Give the field another name.'] : faultOfText(name);

function faultOfText(text: string): Fault | undefined {
  if (text.includes('\0')) return ['contains a NUL character', 'Remove it, or send binary data as base64.'];
  if (text.isWellFormed()) return undefined;
  return ['contains half of a surrogate pair', 'Do not cut text in the middle of a character.'];
}

function faultOfNumber(number: number): Fault | undefined {
  if (!Number.isFinite(number)) return ['is not a finite number', 'Use a finite number, a string or null.'];
  // From 1e21 on a number is written with an exponent, and nobody takes it to be exact.
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER || Math.abs(number) >= 1e21) return undefined;
  return ['has more digits than a number can keep', 'Send long ids and amounts as strings.'];
}

/** PostgreSQL takes neither a NUL character nor half of a surrogate pair, which cutting a text can leave. */
export const isStorable = (text: string): boolean => !faultOfText(text);

/** For text that must be kept whatever it holds, such as the message of an error. */
export function storableText(text: string, maxLength = Number.POSITIVE_INFINITY): string {
  const cut = text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
  return cut.replaceAll('\0', '\ufffd').toWellFormed();
}
