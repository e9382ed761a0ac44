import { compensationOf } from '../model/connect-compensation.js';
import type { CollectedOutput, Effect, FlowNode } from '../model/model.js';
import { bareNode } from '../model/nodes.js';
import type { Reading } from '../model/reading.js';
import type { Behaviour } from './behaviour.js';

/** A scope around one run of an item whose output is collected, so that the results of several runs stay apart. */
export interface ItemRun extends FlowNode<'itemRun'> {
  readonly item: FlowNode;
}

export const itemRun: Behaviour<ItemRun> = {
  enter({ item }, token, run) {
    run.wait(token, 'children');
    run.start([run.tokens.create(item.key, token)]);
  },
};

export function scopeAround(item: FlowNode, { name, value, variable }: CollectedOutput, reading: Reading): ItemRun {
  const collect: Effect = (environment) => {
    const phase = environment.outer();
    const earlier = phase.variable(name);
    phase.setLocal(name, [...(Array.isArray(earlier) ? earlier : []), value(environment)]);
  };
  const scope: ItemRun = {
    ...bareNode('itemRun', item, item.parent, 'run'),
    isHidden: true,
    inputs: variable ? [(environment) => environment.setLocal(variable, null)] : [],
    onComplete: [collect],
    item,
  };
  reading.elements.set(scope.key, scope);
  compensationOf(scope, reading);
  return scope;
}
