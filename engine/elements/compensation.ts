import type { Compensation } from '../model/model.js';
import { compensate } from '../run/compensation.js';
import type { Behaviour } from './behaviour.js';

/** A scope with the variables that its activity ended with. */
export const compensation: Behaviour<Compensation> = {
  enter({ handler }, token, run) {
    if (!handler) {
      compensate(run, token, [token]);
      return;
    }
    run.wait(token, 'children');
    run.start([run.tokens.create(handler.key, token)]);
  },
};
