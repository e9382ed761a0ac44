import { type Call, type InlineResult, type TaskResult, UNAVAILABLE } from '../../engine/index.js';
import { storableText } from '../../engine/storable.js';
import { idFrom } from '../../store/ids.js';
import type { Callback } from '../../store/tasks/callback.types.js';
import type { InlineWork } from '../../store/tasks/claims.js';
import type { Outcome } from '../../store/tasks/outcomes.js';

/**
 * Runs the engine from one save point to the next, and calls the handler of each inline task on the way.
 * Their results count only together: if one fails, none is kept, and a retry calls them all again.
 */
export async function runInline(
  taskId: string,
  { rehearsal, pins, keyedBy = taskId, supplied, isLastAttempt }: InlineWork,
  perform: (call: Call, key: string) => Promise<Outcome<TaskResult>>,
): Promise<Outcome> {
  const results: InlineResult[] = [];
  const callbacks: Callback[] = [];
  const startedAt = performance.now();

  for (let next = rehearsal.next(); !next.done; ) {
    const call = next.value;
    const { elementId, modelKey, callId, calledAt } = call;
    const given = Object.hasOwn(supplied, callId) && supplied[callId];
    let outcome = given ? endedWith(given) : await perform(call, idFrom(keyedBy, callId));
    if (outcome.kind === 'failed' && !outcome.permanent && isLastAttempt && call.catches(UNAVAILABLE)) {
      const message = storableText(outcome.failure.message, 2000);
      outcome = endedWith({ variables: {}, error: { code: UNAVAILABLE, message } });
    }
    if (outcome.kind === 'failed') return { ...outcome, failure: { ...outcome.failure, elementId, modelKey, callId } };
    if (outcome.kind !== 'completed') return outcome;

    // Counted from the database's clock, which this machine's may not agree with.
    const returnedAt = (results[0]?.calledAt ?? calledAt) + Math.ceil(performance.now() - startedAt);
    const result = { callId, calledAt, returnedAt, ...outcome.result };
    results.push(result);
    callbacks.push(...outcome.callbacks);
    next = rehearsal.next(result);
  }
  return { kind: 'completed', result: results, callbacks, pins };
}

const endedWith = (result: TaskResult): Outcome<TaskResult> => ({ kind: 'completed', result, callbacks: [] });
