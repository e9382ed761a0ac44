import type { Compensation } from '../model/model.js';
import { compensate, undoNext } from '../run/compensation.js';
import type { Run } from '../run/run.js';
import type { Token } from '../state.js';
import type { Behaviour } from './behaviour.js';

/** A scope with the variables that its activity ended with. */
export const compensation: Behaviour<Compensation> = {
  enter({ handler }, token, run) {
    if (!handler) {
      compensate(run, token, [token]);
      return;
    }
    if (!handler.isEventSubprocess) stepOutside(token, run);
    run.wait(token, 'children');
    run.start([run.tokens.create(handler.key, token)]);
  },

  pathEnded({ handler }, token, run) {
    if (handler) run.proceed(token, 'completing');
    else undoNext(run, token);
  },
};

/** A handler at the boundary lies beside its activity. As in Camunda 7, nothing hides the variables there from it. */
function stepOutside({ id, scopeId, variables = {}, result }: Token, { tokens, data }: Run): void {
  const outside = tokens.get(scopeId);
  const unhidden = Object.entries(variables).filter(([name]) => data.read(outside, name) === undefined);
  tokens.update(id, { variables: Object.fromEntries(unhidden), result: { ...variables, ...result } });
}
