import type { Json, Variables } from '../../engine/index.js';
import { isObject, isSameJson, keyInPointer, ownValue } from '../../engine/json-values.js';
import { storableText } from '../../engine/storable.js';
import { Refusal } from '../refusal.js';
import { checkStorable } from '../storable.js';
import type { Limits } from '../store.js';

// JSON Patch (RFC 6902). The usual library reads through prototypes, wraps large indexes and quotes the data in its errors.

export type Operation =
  | { op: 'add' | 'replace' | 'test'; path: string; value: Json }
  | { op: 'copy' | 'move'; path: string; from: string }
  | { op: 'remove'; path: string };

/** The message completes "It cannot be applied: …". */
class Inapplicable extends Error {}

export function operatedOn(dossier: Variables, operations: Operation[], limits: Limits): Variables {
  // So that the dossier itself has a place, like any other value.
  const root: Variables = { '': structuredClone(dossier) };
  let carriedBytes = 0;

  /** A few short operations could otherwise double the dossier again and again. */
  function carried(value: Json): Json {
    checkStorable(value, 'dossier', limits.dossierDepth);
    carriedBytes += JSON.stringify(value).length;
    if (carriedBytes <= limits.dossierBytes) return value;
    throw new Inapplicable(`a patch may copy and move ${limits.dossierBytes} bytes`);
  }

  for (const [index, operation] of operations.entries()) {
    try {
      apply(root, operation, carried);
    } catch (error) {
      throw error instanceof Inapplicable ? failed(index, operation, error.message) : error;
    }
  }
  if (isObject(root[''])) return root[''];
  throw new Refusal('PATCH_FAILED', 'The dossier must stay an object.', 'Patch its fields.');
}

function apply(root: Variables, operation: Operation, carried: (value: Json) => Json): void {
  const { op, path } = operation;
  if (op === 'test') {
    if (!isSameJson(read(root, path), operation.value)) throw new Inapplicable('the dossier has another value there');
  } else if (op === 'copy') add(root, path, carried(read(root, operation.from)));
  else if (op === 'move') {
    if (path.startsWith(`${operation.from}/`)) throw new Inapplicable('a value cannot move into itself');
    add(root, path, carried(remove(root, operation.from)));
  } else {
    if (op !== 'add') remove(root, path);
    if (op === 'add' || op === 'replace') add(root, path, operation.value);
  }
}

function read(root: Variables, pointer: string): Json {
  const { parent, name } = placeAt(root, pointer);
  const value = childOf(parent, name);
  if (value === undefined) throw new Inapplicable(`there is nothing at "${pointer}"`);
  return value;
}

function remove(root: Variables, pointer: string): Json {
  const value = read(root, pointer);
  const { parent, name } = placeAt(root, pointer);
  if (Array.isArray(parent)) parent.splice(indexOf(name), 1);
  else if (isObject(parent)) delete parent[name];
  return value;
}

/** Adds a copy: later operations change it in place, and a batch that fails is run again. */
function add(root: Variables, pointer: string, value: Json): void {
  const { parent, name } = placeAt(root, pointer);
  if (name === '__proto__') throw new Inapplicable('"__proto__" is a name that JavaScript reserves');
  if (isObject(parent)) parent[name] = structuredClone(value);
  else if (Array.isArray(parent) && name === '-') parent.push(structuredClone(value));
  else if (Array.isArray(parent) && indexOf(name) <= parent.length)
    parent.splice(indexOf(name), 0, structuredClone(value));
  else throw new Inapplicable('the path leads to no place for a value');
}

function placeAt(root: Variables, pointer: string): { parent: Json | undefined; name: string } {
  const names = pointer.split('/').map(keyInPointer);
  const name = names.pop() as string;
  return { parent: names.reduce(childOf, root), name };
}

function childOf(parent: Json | undefined, name: string): Json | undefined {
  if (Array.isArray(parent)) return parent[indexOf(name)];
  return isObject(parent) ? ownValue(parent, name) : undefined;
}

const indexOf = (name: string): number => (/^(0|[1-9]\d*)$/.test(name) ? Number(name) : Number.POSITIVE_INFINITY);

const failed = (index: number, { op, path }: Operation, cause: string): Refusal =>
  new Refusal(
    'PATCH_FAILED',
    storableText(`Operation ${index} (${op} "${path}") cannot be applied: ${cause}.`, 1000),
    'Read the dossier again, and correct the patch. Nothing was changed.',
    { operation: index },
  );
