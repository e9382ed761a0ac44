import { inspect } from 'node:util';
import { isPermanentFailure } from '../../engine/handler-errors.js';
import type { Variables } from '../../engine/index.js';
import { checkStorable } from '../../store/storable.js';
import type { Limits } from '../../store/store.js';
import type { Claim } from '../../store/tasks/claims.js';
import type { Outcome } from '../../store/tasks/results.js';
import type { TaskHandler } from './handler.types.js';

/** Never throws: whatever the handler does is an outcome. */
export async function runHandler(
  handler: TaskHandler,
  claim: Claim,
  signal: AbortSignal,
  limits: Limits,
): Promise<Outcome> {
  const { taskId: key, variables: dossier, ...about } = claim;
  let returned: unknown;
  try {
    returned = await handler({ ...about, key, dossier, signal });
  } catch (error) {
    const { message, stack } = error instanceof Error ? error : { message: inspect(error), stack: undefined };
    const fix = `Mend the handler of "${claim.taskType}" or what it depends on, then retry the incident.`;
    const failure = { code: 'HANDLER_FAILED', message: String(message), fix, stack: stack && String(stack) };
    return { kind: 'failed', failure, permanent: isPermanentFailure(error) };
  }
  try {
    return { kind: 'completed', variables: toVariables(returned, limits) };
  } catch (error) {
    const message = `The result of "${claim.taskType}" cannot be stored: ${(error as Error).message}`;
    const fix = 'Return an object of plain JSON values, or nothing, then retry the incident.';
    return { kind: 'failed', failure: { code: 'RESULT_NOT_STORABLE', message, fix }, permanent: true };
  }
}

function toVariables(returned: unknown, limits: Limits): Variables {
  const variables = JSON.parse(JSON.stringify(returned ?? {}, refuseLoss));
  if (typeof variables !== 'object' || variables === null || Array.isArray(variables)) {
    throw new Error('it is not an object with the fields to set.');
  }
  checkStorable(variables, 'result', limits.dossierDepth);
  return variables;
}

/** JSON.stringify would turn these into `null`, `{}` or nothing, without a word. */
function refuseLoss(key: string, value: unknown): unknown {
  const lost =
    (typeof value === 'number' && !Number.isFinite(value)) ||
    typeof value === 'function' ||
    value instanceof Map ||
    value instanceof Set ||
    value instanceof Promise;
  if (lost)
    throw new Error(
      `"${key}" is ${typeof value === 'number' ? value : `a ${value.constructor.name}`}, which JSON cannot hold.`,
    );
  return value;
}
