import { lineOf, type TokenId } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import type { Command } from '../commands.js';
import type { TaskRow } from '../tasks/task-rows.js';

/** What a step says for the checker alone. It notes what happened, and never asks the guards whether that was right. */
export interface Evidence {
  /** At the end of an attempt: its number, as the worker gave it if a worker ended it. */
  attempt?: number;
  /** And the last entry of the history before it began. */
  after?: number;
  /** Of a timer: its token, or its start event. */
  timer?: TokenId | string;
  dueAt?: number;
  /** Of a new task. */
  standing?: Standing;
}

/**
 * Why a task may work beside others: it takes no lock, it is the listener of an event or an errand, or it lies in
 * multi-instances. Those are given from the outside in, each as the token of its body and that of the instance.
 */
export type Standing = 'unlocked' | 'event' | [body: TokenId, instance: TokenId][];

export function evidenceOfNew({ state }: CaseFile, { spec, tokenId }: TaskRow): Evidence | undefined {
  if (spec.lock === 'none') return { standing: 'unlocked' };
  const line = lineOf(state.process.tokens, tokenId);
  const [own] = line;
  if (own?.phase === 'throwing' || (own?.phase === 'firing' && (!own.expected || own.expected.effect)))
    return { standing: 'event' };
  const instances = line.filter(({ index, phase }) => index !== undefined || phase === 'repeating').reverse();
  return instances.length > 0 ? { standing: instances.map(({ scopeId = 0, id }) => [scopeId, id]) } : undefined;
}

/** A message is known by its own id, whichever command has carried it. */
export function noteEnded({ changes }: CaseFile, { id, action }: Command): void {
  changes.commands.push(id);
  if ('messageId' in action && action.messageId) changes.messages.push(action.messageId);
}
