import { unstorableIn } from '../engine/storable.js';
import { Refusal } from './refusal.js';
import type { Limits } from './store.js';

/** Refuses what PostgreSQL would reject or JSON would alter, and says where it is. */
export function checkStorable(value: unknown, path: string, maxDepth: number): void {
  const fault = unstorableIn(value, path, maxDepth);
  if (fault) throw new Refusal('DATA_NOT_STORABLE', fault.message, fault.fix);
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
