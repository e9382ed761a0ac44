import type { Decision, Finding, Model } from '../../engine/index.js';
import { didYouMean } from '../../sdk/nearest-name.js';
import type { Project } from '../project.js';

type Known = Pick<ReadonlySet<string>, 'has' | 'keys'>;

const lacking = (needed: ReadonlyMap<string, string>, known: Known) => [...needed].filter(([name]) => !known.has(name));

export function missingHandlers({ needs }: Model, { tasks, outbound, externalTasks }: Project): Finding[] {
  const fetched = [...externalTasks.keys()].filter((type) => !needs.inlineTasks.has(type));
  const served = new Set([...tasks.keys(), ...outbound.keys(), ...fetched]);
  return lacking(needs.tasks, served).map(([type, elementId]) => ({
    elementId,
    code: 'NO_HANDLER',
    message: `The project has no handler for the task type "${type}".${didYouMean(type, served)}`,
    fix: externalTasks.has(type)
      ? 'An inline task cannot be fetched. Give it camunda:type="external" with a camunda:topic.'
      : 'Correct the name, or add it to "tasks" in caseline.config.ts. If its workers fetch it, add it to "externalTasks".',
  }));
}

export const functionsNeededBy = (caller: Model | Decision): ReadonlyMap<string, string> =>
  'needs' in caller ? caller.needs.functions : caller.functions;

export const missingFunctions = (caller: Model | Decision, { functions }: Project): Finding[] =>
  lacking(functionsNeededBy(caller), functions).map(([name, elementId]) => ({
    elementId,
    code: 'NO_FUNCTION',
    message: `The project has no function "${name}".${didYouMean(name, functions.keys())}`,
    fix: 'Correct the name, or add it to "functions" in caseline.config.ts.',
  }));

export const undeclaredPools = ({ needs }: Model, { pools }: Project): Finding[] =>
  lacking(needs.pools, new Set(pools)).map(([pool, elementId]) => ({
    elementId,
    code: 'POOL_NOT_DECLARED',
    message: `"${elementId}" names the pool "${pool}", which the project does not declare.${didYouMean(pool, pools)}`,
    fix: 'Correct the name, or add it to "pools" in caseline.config.ts.',
  }));

const CALLEES = {
  processes: { code: 'PROCESS_NOT_FOUND', kind: 'process', home: 'model' },
  decisions: { code: 'DECISION_NOT_FOUND', kind: 'decision', home: 'DMN file' },
};

export function missingCallees({ needs }: Model, sort: keyof typeof CALLEES, known: Known): Finding[] {
  const { code, kind, home } = CALLEES[sort];
  return needs[sort].flatMap(({ id, elementId }) =>
    id === undefined || known.has(id)
      ? []
      : {
          elementId,
          code,
          message: `"${elementId}" calls the ${kind} "${id}", which is in no valid ${home} here.${didYouMean(id, known.keys())}`,
          fix: `Correct the id, or check that ${home} along with this one. It must be deployed before a case calls it.`,
        },
  );
}
