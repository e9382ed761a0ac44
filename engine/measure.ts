import type { Json } from './json.js';

export interface Size {
  /** Of its JSON text, at least. */
  readonly bytes: number;
  readonly depth: number;
}

/** Values are never changed in place. So a part is measured once, however many values share it. */
const known = new WeakMap<object, Size>();

export function measure(value: Json): Size {
  if (typeof value === 'string') return { bytes: value.length + 2, depth: 0 };
  if (typeof value !== 'object' || value === null) return { bytes: 1, depth: 0 };
  let size = known.get(value);
  if (!size) {
    let bytes = Array.isArray(value) ? 1 : Object.keys(value).reduce((sum, key) => sum + key.length + 3, 1);
    let depth = 0;
    for (const part of Object.values(value).map(measure)) {
      bytes += part.bytes + 1;
      depth = Math.max(depth, part.depth);
    }
    size = { bytes, depth: depth + 1 };
    known.set(value, size);
  }
  return size;
}
