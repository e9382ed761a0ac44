import { ExpressionError, type TaskAccess, type TaskFields } from '../expressions/expression.js';
import { MAX_NAME_LENGTH, WHOLE_NUMBER } from '../model/setting-types.js';
import type { Token } from '../state.js';
import { isStorable } from '../storable.js';
import { withinCalendar } from '../time/instant.js';
import type { Run } from './run.js';

/** The user task at this token, for its listeners. */
export function taskAccessOf(run: Run, token: Token): TaskAccess | undefined {
  const { id, task } = run.tokens.latest(token);
  if (!task) return undefined;
  const current = () => run.tokens.latest(token).task ?? task;
  return {
    get fields() {
      return current();
    },
    change(changes) {
      const { phase } = run.tokens.get(id);
      if (phase !== 'working' && phase !== 'task')
        throw new ExpressionError('the task has ended, and cannot be changed');
      checkChanges(changes);
      run.tokens.update(id, { task: { ...current(), ...changes } });
      if (phase === 'task') run.emit({ type: 'TaskChanged', tokenId: id, changes });
    },
  };
}

function checkChanges(changes: Partial<TaskFields>): void {
  const { assignee, name, candidateUsers = [], candidateGroups = [], priority, dueAt, followUpAt } = changes;
  const names = [assignee, name, ...candidateUsers, ...candidateGroups];
  if (names.some((text) => text && !isStorable(text))) {
    throw new ExpressionError('a name for the task has a NUL character or half of a surrogate pair');
  }
  if (names.some((text) => text && text.length > MAX_NAME_LENGTH)) {
    throw new ExpressionError(`a name for the task is longer than ${MAX_NAME_LENGTH} characters`);
  }
  if (priority && WHOLE_NUMBER.convert(priority) === undefined) {
    throw new ExpressionError(`the task's priority is not ${WHOLE_NUMBER.wanted}`);
  }
  if ([dueAt, followUpAt].some((instant) => instant && withinCalendar(instant) !== instant)) {
    throw new ExpressionError('a date for the task is outside the calendar');
  }
}
