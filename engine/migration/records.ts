import type { Element } from '../elements/index.js';
import type { Finding } from '../model/findings.js';
import { idInKey } from '../model/nodes.js';
import type { Completion, OneOff, Token } from '../state.js';
import { compensationUnmapped } from './obstacles.js';
import type { Renaming } from './renaming.js';

// What a token remembers of the past, in the ids of the new model.

export function renamedRecords({ record, progress, oneOff, startId }: Token, element: Element, renaming: Renaming) {
  const items = new Set(element.asPhase?.items.map(({ id }) => id));
  const itemsAmong = (ids: readonly string[]) => ids.map((id) => renaming.id(id)).filter((id) => items.has(id));
  const inNewPhase = (task: OneOff) => (task.phaseId ? { ...task, phaseId: renaming.id(task.phaseId) } : task);
  return {
    ...(startId !== undefined && { startId: renaming.id(startId) }),
    ...(oneOff && { oneOff: inNewPhase(oneOff) }),
    ...(progress && {
      progress: {
        ...progress,
        running: itemsAmong(progress.running),
        ended: itemsAmong(progress.ended),
        spent: itemsAmong(progress.spent),
        ...(progress.selected && { selected: itemsAmong(progress.selected) }),
      },
    }),
    ...(record && {
      record: {
        ...(record.done && {
          done: Object.fromEntries(Object.entries(record.done).map(([key, times]) => [renaming.key(key), times])),
        }),
        ...(record.reached && { reached: record.reached.map((id) => renaming.id(id)) }),
        ...(record.oneOffs && { oneOffs: record.oneOffs.map(inNewPhase) }),
      },
    }),
  } satisfies Partial<Token>;
}

/** Where the new model has the activity but no longer undoes it, that is its word. Where it lacks it, the operator's. */
export function carriedCompletions(
  completions: readonly Completion[],
  renaming: Renaming,
  reset: ReadonlySet<string>,
  obstacles: Finding[],
): Completion[] {
  return completions.flatMap((completion) => {
    const id = idInKey(completion.elementKey);
    if (reset.has(id)) return [];
    const completed = completion.completed && carriedCompletions(completion.completed, renaming, reset, obstacles);
    const counterpart = renaming.element(completion.elementKey);
    if (counterpart) return { ...completion, elementKey: counterpart.key, ...(completed && { completed }) };
    if (!completed && !renaming.element(id)) obstacles.push(compensationUnmapped(id));
    return completed ?? [];
  });
}
