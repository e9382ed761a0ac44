import jsonPatch, { type Operation } from 'fast-json-patch';
import type { Json, Variables } from '../../engine/index.js';
import { isObject, isSameJson, ownValue } from '../../engine/json-values.js';
import { Refusal } from '../refusal.js';
import { checkStorable, storableText } from '../storable.js';
import type { Limits } from '../store.js';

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

function operatedOn(dossier: Variables, operations: Operation[], limits: Limits): Variables {
  // The library changes both in place, and a batch that fails is run again.
  let result: Json = structuredClone(dossier);
  let movedBytes = 0;
  for (const [index, operation] of structuredClone(operations).entries()) {
    const fail = (cause: string) => failed(index, operation, cause);
    const source = sourceOf(operation);
    const value: Json | undefined = source === undefined ? null : valueAt(result, source);
    if (value === undefined) throw fail(`there is nothing at "${source}"`);
    if (operation.op === 'test') {
      if (!isSameJson(value, operation.value)) throw fail('the dossier has another value there');
      continue;
    }
    if (operation.op === 'copy' || operation.op === 'move') {
      // A few short operations could otherwise double the dossier again and again.
      checkStorable(value, 'dossier', limits.dossierDepth);
      movedBytes += JSON.stringify(value).length;
      if (movedBytes > limits.dossierBytes) throw fail(`a patch may copy and move ${limits.dossierBytes} bytes`);
    }
    result = apply(result, operation, value, fail);
  }
  if (!isObject(result)) throw new Refusal('PATCH_FAILED', 'The dossier must stay an object.', 'Patch its fields.');
  return result;
}

/** Where there must be a value. */
function sourceOf(operation: Operation): string | undefined {
  if (operation.op === 'copy' || operation.op === 'move') return operation.from;
  return operation.op === 'add' ? undefined : operation.path;
}

function apply(document: Json, operation: Operation, source: Json, fail: (cause: string) => Refusal): Json {
  const { op, path } = operation;
  if (op === 'move' && path.startsWith(`${operation.from}/`)) throw fail('a value cannot move into itself');
  if (path.split('/').includes('__proto__')) throw fail('"__proto__" is a name that JavaScript reserves');
  try {
    if (op !== 'copy' && op !== 'move') return jsonPatch.applyOperation(document, operation, true).newDocument;
    // The library's own way copies the whole dossier for each, to check it.
    const rest = op === 'move' ? apply(document, { op: 'remove', path: operation.from }, source, fail) : document;
    return apply(rest, { op: 'add', path, value: structuredClone(source) }, source, fail);
  } catch (error) {
    // Its messages quote the dossier.
    throw error instanceof Refusal ? error : fail('the path leads to no place for a value');
  }
}

/** Reads past no prototype, as the library would. */
function valueAt(document: Json, pointer: string): Json | undefined {
  let value: Json | undefined = document;
  for (const name of pointer.split('/').slice(1).map(jsonPatch.unescapePathComponent)) {
    if (Array.isArray(value)) value = /^(0|[1-9]\d*)$/.test(name) ? value[Number(name)] : undefined;
    else value = isObject(value) ? ownValue(value, name) : undefined;
  }
  return value;
}

const failed = (index: number, { op, path }: Operation, cause: string): Refusal =>
  new Refusal(
    'PATCH_FAILED',
    storableText(`Operation ${index} (${op} "${path}") cannot be applied: ${cause}.`, 1000),
    'Read the dossier again, and correct the patch. Nothing was changed.',
    { operation: index },
  );
