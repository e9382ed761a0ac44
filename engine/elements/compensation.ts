import type { Compensation } from '../model/model.js';
import { isUndoneLater } from '../relations.js';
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
    const undoing = run.tokens.create(handler.key, token);
    // In a stretch of its own, an inline handler is a task that can wait for its turn.
    if (isUndoneLater({ process: run.tokens.toState() }, token.id))
      run.stopAtSavePoint(undoing, 'entering', handler.before);
    else run.start([undoing]);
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
