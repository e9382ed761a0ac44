/** Adds to the list under a key, and begins that list if need be. */
export function addUnder<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!groups.get(key)?.push(item)) groups.set(key, [item]);
}
