import type { Json, Variables } from '../../engine/index.js';
import { isObject } from '../../engine/json-values.js';
import { checkStorable } from '../storable.js';
import type { Limits } from '../store.js';
import { type Operation, operatedOn } from './json-patch.js';

/** A JSON Patch (RFC 6902), or a JSON Merge Patch (RFC 7396). */
export type Patch = Operation[] | Variables;

export function patched(dossier: Variables, patch: Patch, limits: Limits): Variables {
  const result = Array.isArray(patch) ? operatedOn(dossier, patch, limits) : merged(dossier, patch);
  checkStorable(result, 'dossier', limits.dossierDepth);
  return result;
}

function merged(target: Json | undefined, patch: Variables): Variables {
  const fields = new Map(Object.entries(isObject(target) ? target : {}));
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) fields.delete(name);
    else fields.set(name, isObject(value) ? merged(fields.get(name), value) : value);
  }
  return Object.fromEntries(fields);
}
