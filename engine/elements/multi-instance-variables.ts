import type { Json, Variables } from '../json.js';
import type { Loop, Token } from '../state.js';
import type { MultiInstanceBody } from './multi-instance.js';

const PAGE = 200;

export function withOutput({ outputs = [] }: Loop, index: number, value: Json): Loop['outputs'] {
  const number = Math.floor(index / PAGE);
  return put(outputs, number, put(outputs[number] ?? [], index % PAGE, value, null), []);
}

const put = <Item>(list: readonly Item[], index: number, item: Item, filler: Item): Item[] =>
  list.concat(new Array(Math.max(0, index + 1 - list.length)).fill(filler)).with(index, item);

/** An instance that has not completed gives null. */
export const outputsOf = ({ total, outputs = [] }: Loop): Json[] =>
  Array.from({ length: total }, (_, index) => outputs[Math.floor(index / PAGE)]?.[index % PAGE] ?? null);

/** Camunda 7's. An instance that waits for its window counts as active, so that no condition depends on windows. */
export const progressOf = ({ isSequential }: MultiInstanceBody, { total, completed }: Loop): Variables => ({
  nrOfCompletedInstances: completed,
  nrOfActiveInstances: isSequential ? 1 : total - completed,
});

/** What only the completion condition sees: the outputs so far, and Camunda 8's totals. */
export function seenOnCompletion(body: MultiInstanceBody, loop: Loop, instance: Token): Variables {
  const { total, completed } = loop;
  return {
    ...(body.output && { [body.output.name]: outputsOf(loop) }),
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
