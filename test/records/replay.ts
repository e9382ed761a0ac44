import assert from 'node:assert/strict';

/** Applies a trace as the JSON Patch that it is, and checks each `before` on the way. */
export function replay(dossier, changes) {
  const result = structuredClone(dossier);
  for (const { path, before, after } of changes) {
    const keys = path
      .split('/')
      .slice(1)
      .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    const last = keys.pop();
    const parent = keys.reduce((part, key) => part[key], result);
    const added = after === undefined ? [] : [structuredClone(after)];
    if (before !== undefined) assert.deepEqual(parent[last], before, path);
    if (Array.isArray(parent)) {
      assert(Number(last) <= parent.length, path);
      parent.splice(Number(last), before === undefined ? 0 : 1, ...added);
    } else {
      assert.equal(Object.hasOwn(parent, last), before !== undefined, path);
      if (added.length > 0) parent[last] = added[0];
      else delete parent[last];
    }
  }
  return result;
}
