import { DatabaseUnavailable } from '../../store/database/errors.js';

/** Works on one item after another, so that one's fault holds up no other. An outage is no item's fault, and ends it all. */
export async function eachAlone<Item>(
  items: Item[],
  work: (item: Item) => Promise<unknown>,
  onFault: (item: Item, error: Error) => Promise<void> | void,
): Promise<void> {
  for (const item of items) {
    try {
      await work(item);
    } catch (error) {
      if (error instanceof DatabaseUnavailable) throw error;
      await onFault(item, error as Error);
    }
  }
}
