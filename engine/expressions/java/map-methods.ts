import type { Json, Variables } from '../../json.js';
import { isSameJson, ownValue } from '../../json-values.js';
import { type Call, methods } from './call.js';
import { sortedKeys } from './coercion.js';

function entry(map: Variables, call: Call): Json | undefined {
  const key = call.value(0);
  return typeof key === 'string' ? ownValue(map, key) : undefined;
}

export const without = (map: Variables, keys: readonly Json[]): Variables => {
  const unwanted = new Set(keys);
  return Object.fromEntries(Object.entries(map).filter(([key]) => !unwanted.has(key)));
};

export const MAP_METHODS = methods<Variables>({
  size: (map) => Object.keys(map).length,
  isEmpty: (map) => Object.keys(map).length === 0,
  get: (map, call) => entry(map, call) ?? null,
  getOrDefault(map, call) {
    const [found, fallback] = [entry(map, call), call.value(1)];
    return found === undefined ? fallback : found;
  },
  containsKey: (map, call) => entry(map, call) !== undefined,
  containsValue(map, call) {
    const wanted = call.json(0);
    return Object.values(map).some((value) => isSameJson(value, wanted));
  },
  keySet: sortedKeys,
  values: (map) => sortedKeys(map).map((key) => map[key] ?? null),
  entrySet: (map) => sortedKeys(map).map((key) => ({ key, value: map[key] ?? null })),

  put: (map, call) => call.change({ ...map, [call.text(0)]: call.json(1) }, entry(map, call)),
  putIfAbsent(map, call) {
    const [found, value] = [entry(map, call), call.json(1)];
    return found ?? call.change({ ...map, [call.text(0)]: value });
  },
  putAll: (map, call) => call.change({ ...map, ...call.map(0) }),
  remove: (map, call) => call.change(without(map, [call.json(0)]), entry(map, call)),
  clear: (_, call) => call.change({}),
});
