import type { Json } from '../json.js';
import { ExpressionError } from './expression.js';

/** In characters and items. */
export const MAX_SIZE = 1_000_000;
const MAX_DEPTH = 100;

export function checkSize(size: number): void {
  if (size > MAX_SIZE) throw new ExpressionError(`it made a value of more than ${MAX_SIZE} characters and items`);
}

export function boundedText(text: string): string {
  checkSize(text.length);
  return text;
}

export function boundedJoin(parts: readonly string[], separator = ''): string {
  checkSize(parts.reduce((size, part) => size + part.length + separator.length, -separator.length));
  return parts.join(separator);
}

/**
 * Copies a value as JSON of bounded size and depth. What JSON cannot hold goes to `convert`, which gives its stand-in
 * or throws.
 */
export function copyAsJson(value: unknown, convert: (other: unknown) => Json): Json {
  let size = 0;
  const grow = (amount: number) => {
    size += amount;
    checkSize(size);
  };
  const copy = (part: unknown, depth: number): Json => {
    if (depth > MAX_DEPTH) throw new ExpressionError(`it made a value that is nested more than ${MAX_DEPTH} deep`);
    grow(typeof part === 'string' ? part.length || 1 : 1);
    if (part === null || part === undefined) return null;
    if (typeof part === 'string' || typeof part === 'boolean') return part;
    // JSON has no negative zero.
    if (typeof part === 'number' && Number.isFinite(part)) return part === 0 ? 0 : part;
    if (Array.isArray(part)) return [...part].map((item) => copy(item, depth + 1));
    if (!isPlainObject(part)) return convert(part);
    const entries = Object.entries(part);
    for (const [key] of entries) grow(key.length);
    return Object.fromEntries(entries.map(([key, entry]) => [key, copy(entry, depth + 1)]));
  };
  return copy(value, 0);
}

export const copyJson = (value: Json): Json =>
  copyAsJson(value, () => {
    throw new ExpressionError('it made a number that is not finite');
  });

/** Undefined if the text is not JSON. The parser's own message would quote the text. */
export function parseJson(text: string): Json | undefined {
  try {
    return copyJson(JSON.parse(text));
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function isPlainObject(value: unknown): value is object {
  return typeof value === 'object' && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}
