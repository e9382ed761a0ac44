import type { Json, Variables } from '../json.js';
import type { Loop, Token } from '../state.js';
import type { MultiInstanceBody } from './multi-instance.js';

/** Camunda 7's. An instance that waits for its window counts as active, so that no condition depends on windows. */
export const progressOf = ({ isSequential }: MultiInstanceBody, { total, completed }: Loop): Variables => ({
  nrOfCompletedInstances: completed,
  nrOfActiveInstances: isSequential ? 1 : total - completed,
});

/** What only the completion condition sees: the outputs so far, and Camunda 8's totals. */
export function seenOnCompletion(body: MultiInstanceBody, loop: Loop, instance: Token): Variables {
  const { total, completed, outputs = [] } = loop;
  return {
    ...(body.output && { [body.output.name]: outputs as Json[] }),
    ...(body.isCamunda8 && {
      numberOfInstances: total,
      numberOfCompletedInstances: completed,
      numberOfActiveInstances: body.isSequential ? 0 : total - completed,
      numberOfTerminatedInstances: 0,
    }),
    ...instance.variables,
  };
}

export function variablesOfInstance(
  { isCamunda8, itemName, output }: MultiInstanceBody,
  index: number,
  item: Json,
): Variables {
  return {
    ...(output?.variable && { [output.variable]: null }),
    loopCounter: isCamunda8 ? index + 1 : index,
    ...(itemName && { [itemName]: item }),
  };
}
