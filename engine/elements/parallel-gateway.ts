import type { FlowNode } from '../model/model.js';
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
      const { arrivals } = run.tokens;
      if (arrivals.flowCount(token) < incoming.length) return;
      for (const id of arrivals.oneOfEachFlow(token)) if (id !== token.id) run.tokens.remove(id);
    }
    run.proceed(token, 'completing');
  },

  chooseFlows: ({ outgoing }) => outgoing,
};
