import type { FlowNode } from '../model/model.js';
import type { Token } from '../state.js';
import type { Behaviour } from './behaviour.js';

export const parallelGateway: Behaviour<FlowNode<'parallelGateway'>> = {
  read: (node) => ({ ...node, type: 'parallelGateway' }),

  check({ id, outgoing }, { findings }) {
    for (const flow of outgoing.filter(({ condition }) => condition)) {
      findings.warn(flow.id, {
        code: 'CONDITION_IGNORED',
        message: `The condition of flow "${flow.id}" is ignored, because parallel gateway "${id}" takes every flow.`,
        fix: 'Remove the condition, or use an exclusive gateway.',
      });
    }
  },

  /** Fires on one token from each flow. A second token on the same flow waits for the next round. */
  enter({ incoming }, token, run) {
    if (incoming.length > 1) {
      run.wait(token, 'join');
      const joined = oneFromEachFlow(run.tokens.arrivals.beside(token), incoming.length);
      if (!joined) return;
      for (const { id } of joined) if (id !== token.id) run.tokens.remove(id);
    }
    run.proceed(token, 'completing');
  },

  chooseFlows: ({ outgoing }) => outgoing,
};

/** The latest of each flow, latest first, which is the cheapest order to remove them in. */
function oneFromEachFlow(waiting: readonly Token[], flowCount: number): Token[] | undefined {
  if (waiting.length < flowCount) return undefined;
  const byFlow = new Map(waiting.map((token) => [token.flowId, token]));
  return byFlow.size === flowCount ? [...byFlow.values()].reverse() : undefined;
}
