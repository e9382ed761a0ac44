import { callbackKey } from '../engine/handler-callback.js';
import type { Callback } from '../store/tasks/callback.types.js';

/**
 * Return this from a handler to write to your own tables in the transaction that stores the result.
 * Those writes happen exactly once, however often the handler runs.
 */
export function withCallback<Result extends object>(result: Result, callback: Callback): Result {
  return { ...result, [callbackKey]: callback };
}
