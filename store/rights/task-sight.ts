import type { TaskView } from '../shapes/tasks.js';
import type { Access } from './access.js';
import type { Caller } from './callers.js';
import type { CaseRight } from './rights.types.js';
import { caseInSight, isEverything } from './sight.js';

type Offer = Pick<TaskView, 'assignee' | 'candidateUsers' | 'candidateGroups'>;

/** The task is assigned to the caller, or has no assignee and is offered to them. `naming` says the same in SQL. */
export function names({ user, groups }: Caller, { assignee, candidateUsers, candidateGroups }: Offer): boolean {
  if (assignee !== null) return assignee === user;
  return candidateUsers.includes(user) || candidateGroups.some((group) => groups.includes(group));
}

function naming({ user, groups }: Caller, parameters: unknown[]): string {
  const [theUser, theGroups] = [user, groups].map((value) => `$${parameters.push(value)}`);
  return `coalesce(tasks.assignee = ${theUser}::text,
    (tasks.spec -> 'candidateUsers' ? ${theUser} or tasks.spec -> 'candidateGroups' ?| ${theGroups}::text[]) is true)`;
}

/** The user tasks that name the caller or nobody. */
export const workableBy = (caller: Caller, parameters: unknown[]): string => `spec ->> 'kind' = 'user' and (
  assignee is null and coalesce(spec -> 'candidateUsers', '[]') = '[]' and coalesce(spec -> 'candidateGroups', '[]') = '[]'
  or ${naming(caller, parameters)})`;

/** The tasks on which the caller has this right. To one who is only among a case's people, the rest do not exist. */
export function taskInSight(access: Access, right: CaseRight, parameters: unknown[]): string {
  const sight = access.sight(right);
  const isTheirs = sight.user === null || isEverything(sight) ? undefined : naming(access.caller, parameters);
  return caseInSight(sight, 'tasks.case_id', parameters, isTheirs);
}
