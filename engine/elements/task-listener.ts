import type { Catcher, Effect } from '../model/model.js';
import { type Behaviour, passThrough } from './behaviour.js';

/** One that runs while its task is open: on a change, or on a timer. */
export interface TaskListener extends Catcher<'taskListener'> {
  readonly effect: Effect;
}

export const taskListener: Behaviour<TaskListener> = {
  enter: passThrough,
  triggered: ({ effect }, task, run) => effect(run.environmentOf(task)),
};
