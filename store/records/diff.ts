import { type Json, measure } from '../../engine/index.js';
import { isObject, isSameJson, ownValue, pointerTo } from '../../engine/json-values.js';

/** Without `before` it adds, and without `after` it removes. In a list that moves the later items, as in JSON Patch. */
export interface FieldChange {
  /** A JSON Pointer. */
  path: string;
  before?: Json;
  after?: Json;
}

const bytesAroundChange = 30;
const alwaysAffordableBytes = 4096;

const overheadOf = ({ path }: FieldChange): number => path.length + bytesAroundChange;

const valueBytesOf = ({ before = null, after = null }: FieldChange): number =>
  measure(before).bytes + measure(after).bytes;

export const bytesOf = (change: FieldChange): number => overheadOf(change) + valueBytesOf(change);

/** The smallest changes that make up this one, to be applied in order. Values that are shared are not looked into. */
export function fieldByField(whole: FieldChange): FieldChange[] {
  const { path, before, after } = whole;
  if (before === after) return [];
  const parts = partsOf(path, before, after);
  if (!parts) return [whole];
  const changes: FieldChange[] = [];
  let overhead = 0;
  let affordable: number | undefined;
  for (const part of parts) {
    for (const change of fieldByField(part)) {
      changes.push(change);
      overhead += overheadOf(change);
    }
    if (overhead <= alwaysAffordableBytes) continue;
    // The paths alone would outweigh both values, as when a long list is sorted.
    affordable ??= valueBytesOf(whole);
    if (overhead > affordable) return [whole];
  }
  return changes;
}

function partsOf(path: string, before: Json | undefined, after: Json | undefined): Iterable<FieldChange> | undefined {
  if (Array.isArray(before) && Array.isArray(after)) return itemsOf(path, before, after);
  if (!isObject(before) || !isObject(after)) return undefined;
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((key) => ownValue(before, key) !== ownValue(after, key))
    .map((key) => ({ path: pointerTo(path, key), before: ownValue(before, key), after: ownValue(after, key) }));
}

/** What is alike at both ends is passed over, so an item that is put in or taken out is one change. */
function* itemsOf(path: string, before: Json[], after: Json[]): Generator<FieldChange> {
  let [endBefore, endAfter] = [before.length, after.length];
  let index = 0;
  if (endBefore !== endAfter) {
    while (index < endBefore && index < endAfter && isSameJson(before[index], after[index])) index++;
    while (index < endBefore && index < endAfter && isSameJson(before[endBefore - 1], after[endAfter - 1])) {
      [endBefore, endAfter] = [endBefore - 1, endAfter - 1];
    }
  }
  for (; index < endAfter; index++) {
    const old = index < endBefore ? before[index] : undefined;
    if (old !== after[index]) yield { path: `${path}/${index}`, before: old, after: after[index] };
  }
  for (let last = endBefore - 1; last >= endAfter; last--) yield { path: `${path}/${last}`, before: before[last] };
}
