import { DatabaseUnavailable } from '../database/errors.js';

/** Runs a batch. If it fails, halves it until the item at fault is alone, and sets that aside. The order is kept. */
export async function isolateFaults<Item>(
  items: Item[],
  run: (items: Item[]) => Promise<void>,
  setAside: (item: Item, error: Error) => Promise<void> | void,
): Promise<void> {
  try {
    if (items.length > 0) await run(items);
  } catch (error) {
    if (error instanceof DatabaseUnavailable) throw error;
    if (items.length === 1) return setAside(items[0] as Item, error as Error);
    const half = Math.ceil(items.length / 2);
    await isolateFaults(items.slice(0, half), run, setAside);
    await isolateFaults(items.slice(half), run, setAside);
  }
}
