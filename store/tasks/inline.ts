import { type Accepted, type InlineCall, type InlineResult, rehearse } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { adopt, decide } from '../cases/run-engine.js';
import { shieldAgainst } from '../lock/holders.js';
import type { Callback } from './callback.types.js';
import { endTask } from './lifecycle.js';
import type { Setback } from './outcomes.js';
import { causeOf } from './retries.js';
import type { AutomaticTask, TaskRow } from './task-rows.js';

// A worker rehearses an inline task's stretch. The transaction that stores the results replays it, and not a processor
// later on: by then the case could take another way, and the handlers would run again after their callbacks had committed.

export function planReplay(
  file: CaseFile,
  task: AutomaticTask,
  results: InlineResult[],
  callbacks: Callback[],
): Setback | (() => void) {
  if (shieldAgainst(file, task.tokenId)) return { kind: 'returned' };
  const replay = decide(file, { type: 'Continue', tokenId: task.tokenId, results });
  const setback = setbackIn(replay, task);
  if (setback) return setback.kind === 'outdated' ? goOnFrom(file, task, results, callbacks) : setback;
  // A way that needs no further handler may still leave out one whose callback is here.
  if (callbacks.length > 0 && fitOf(file, task, results) === 'none') return { kind: 'outdated' };
  return () => {
    endTask(file, causeOf(task), task, 'completed');
    adopt(file, causeOf(task), replay);
  };
}

/** Whether the stretch of an inline task failed after its handlers, or takes another way now that the dossier has changed. */
function setbackIn({ events }: Accepted, { tokenId }: AutomaticTask): Setback | undefined {
  for (const event of events) {
    if (event.type === 'Failed' && event.tokenId === tokenId) {
      const { failure, elementId, modelKey } = event;
      return { kind: 'failed', failure: { ...failure, elementId, modelKey }, permanent: true };
    }
    const isInline = event.type === 'TaskCreated' && event.spec.kind === 'automatic' && event.spec.inline;
    if (isInline && event.tokenId === tokenId) return { kind: 'outdated' };
  }
}

/**
 * The stretch of an instance runs on if the others have ended meanwhile. Results that still fit are then kept, so that
 * their handlers are not called again. That cannot be done for a callback, which commits only with the whole stretch.
 */
function goOnFrom(file: CaseFile, task: AutomaticTask, results: InlineResult[], callbacks: Callback[]): Setback {
  const isNew = ({ callId }: InlineResult) => !Object.hasOwn(task.supplied ?? {}, callId);
  if (
    callbacks.length > 0 ||
    fitOf(file, task, results) !== 'part' ||
    results.some(({ error }) => error) ||
    !results.some(isNew)
  )
    return { kind: 'outdated' };
  file.putTask(task, {
    supplied: Object.fromEntries(results.map(({ callId, variables, log }) => [callId, { variables, log }])),
  });
  return { kind: 'returned' };
}

/** Whether these are the results of all the calls that the stretch would make now, of its first ones, or of others. */
function fitOf(file: CaseFile, task: AutomaticTask, results: InlineResult[]): 'whole' | 'part' | 'none' {
  const rehearsal = rehearsalOf(file, task);
  let next = rehearsal.next();
  for (const result of results) {
    if (next.value?.callId !== result.callId) return 'none';
    next = rehearsal.next(result);
  }
  return next.done ? 'whole' : 'part';
}

/** The handler that an inline task would call first. */
export const firstCallOf = (file: CaseFile, task: TaskRow): InlineCall | undefined =>
  rehearsalOf(file, task).next().value ?? undefined;

export const rehearsalOf = (file: CaseFile, { tokenId }: TaskRow, catalog = file.models.catalog) =>
  rehearse(file.models.model, file.state, tokenId, Object.assign(file.stepContext, { catalog }));
