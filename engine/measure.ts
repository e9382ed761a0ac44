import type { Json } from './json.js';
import { isStorable } from './storable.js';

export interface Size {
  /** Of its JSON text, at least. Not a number if it has a text or a key that cannot be stored. */
  readonly bytes: number;
  readonly depth: number;
}

/** Values are never changed in place. So a large part is measured once, however many values share it. */
const known = new WeakMap<object, Size>();
const WORTH_KEEPING_BYTES = 256;

export function measure(value: Json): Size {
  if (typeof value !== 'object' || value === null) return { bytes: bytesOfScalar(value), depth: 0 };
  const kept = known.get(value);
  if (kept) return kept;
  let bytes = 1;
  let depth = 0;
  if (!Array.isArray(value))
    for (const key in value) bytes += key === '__proto__' ? Number.NaN : bytesOfScalar(key) + 1;
  for (const part of Array.isArray(value) ? value : Object.values(value)) {
    if (typeof part !== 'object' || part === null) bytes += bytesOfScalar(part) + 1;
    else {
      const size = measure(part);
      bytes += size.bytes + 1;
      depth = Math.max(depth, size.depth);
    }
  }
  const size = { bytes, depth: depth + 1 };
  if (!(bytes < WORTH_KEEPING_BYTES)) known.set(value, size);
  return size;
}

function bytesOfScalar(value: Json): number {
  if (typeof value !== 'string') return 1;
  return isStorable(value) ? value.length + 2 : Number.NaN;
}
