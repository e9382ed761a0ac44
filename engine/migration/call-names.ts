import type { ProcessState } from '../state.js';
import { type Mapping, renamed } from './renaming.js';

/**
 * The names of a process's calls after a migration. A handler's key is made from its call's name, so a renamed element
 * keeps its name, and one that is given the id which another had gets a name of its own.
 */
export function carriedCallNames(
  { callNames }: ProcessState,
  processId: string,
  { mapping = {}, modelKey }: { mapping?: Mapping; modelKey: string },
  oldIds: ReadonlySet<string>,
): ProcessState['callNames'] {
  const before = callNamesOf(callNames, processId);
  const names = new Map(Object.entries(before));
  for (const id of Object.keys(mapping)) names.set(id, `${id}@${modelKey}`);
  for (const [id, newId] of Object.entries(mapping)) {
    const wasThereAlready = oldIds.has(newId) && !Object.hasOwn(mapping, newId);
    if (!wasThereAlready) names.set(newId, renamed(before, id));
  }
  return names.size > 0 ? { ...callNames, [processId]: Object.fromEntries(names) } : callNames;
}

export const callNamesOf = (callNames: ProcessState['callNames'], processId: string): Mapping =>
  callNames && Object.hasOwn(callNames, processId) ? (callNames[processId] as Mapping) : {};
