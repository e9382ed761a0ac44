import type { Edit } from '../contract.js';
import type { Variables } from '../json.js';
import { isSameJson, ownValue } from '../json-values.js';

export function edited(data: Variables, { variables, removed }: Edit): Variables {
  const gone = new Set(removed);
  return { ...Object.fromEntries(Object.entries(data).filter(([name]) => !gone.has(name))), ...variables };
}

/** Names only the fields that differ, so that no conditional event hears of the others. Undefined if there are none. */
export function editBetween(before: Variables, after: Variables): Edit | undefined {
  const changed = Object.entries(after).filter(([name, value]) => !isSameJson(ownValue(before, name), value));
  const removed = Object.keys(before).filter((name) => !Object.hasOwn(after, name));
  return changed.length + removed.length > 0 ? { variables: Object.fromEntries(changed), removed } : undefined;
}

/** One edit with the effect of both. */
export const bothEdits = (first: Edit, second: Edit): Edit => ({
  variables: edited(first.variables, second),
  removed: [...new Set([...(first.removed ?? []), ...(second.removed ?? [])])],
});
