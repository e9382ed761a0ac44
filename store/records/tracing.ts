import type { DossierChange, Instant, Place, VariableChange } from '../../engine/index.js';
import { pointerTo } from '../../engine/json-values.js';
import type { CaseFile } from '../cases/case-file.js';
import type { Cause } from '../commands.js';
import { bytesOf, type FieldChange, fieldByField } from './diff.js';

/** What one element, or one command from outside, changed in the dossier. A history row keeps these beside its steps. */
export interface Tracing extends Partial<Place> {
  actor: string;
  at?: Instant;
  taskId?: string;
  /** As in a step of the history. */
  caseVersion?: number;
  changes: FieldChange[];
}

/** A loop can rewrite a large value thousands of times without waiting. Past this, only its net effect is kept. */
const detailedBytes = 1024 * 1024;

/** Notes what one step of the engine has changed in the dossier. */
export function trace(file: CaseFile, { actor }: Cause, moves: DossierChange[]): void {
  const rest = new Map<string, VariableChange>();
  let bytes = 0;
  for (const move of moves) {
    if (bytes > detailedBytes) {
      for (const change of move.variables) {
        rest.set(change.name, { ...change, before: (rest.get(change.name) ?? change).before });
      }
      continue;
    }
    const { elementId, modelKey, at } = move;
    const changes = changesIn(move.variables);
    for (const change of changes) bytes += bytesOf(change);
    file.changes.trace.push({ actor, elementId, modelKey, at, taskId: taskOf(file, move), changes });
  }
  if (rest.size > 0) file.changes.trace.push({ actor, changes: changesIn([...rest.values()]) });
}

const changesIn = (variables: VariableChange[]): FieldChange[] =>
  variables.flatMap(({ name, before, after }) => fieldByField({ path: pointerTo('', name), before, after }));

/** A task has just ended when its result is applied. */
function taskOf(file: CaseFile, { tokenId }: DossierChange): string | undefined {
  const task = file.changes.endedTasks.get(tokenId);
  return (task ?? file.taskAt(tokenId))?.id;
}
