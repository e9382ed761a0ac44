import type { FlowNode } from '../model/model.js';
import { bareNode } from '../model/nodes.js';
import type { TaskDefaults } from '../model/reading.js';
import { type Behaviour, passThrough } from './behaviour.js';

/** No id in a file has a colon. */
export const ONE_OFF_ID = 'caseline:one-off';

export interface OneOffTask extends FlowNode<'oneOffTask'> {
  readonly lock: TaskDefaults['lock'];
}

/** Every model has this element, for the tasks that people add. Its tokens begin at their task, so none enters it. */
export const oneOffTask: Behaviour<OneOffTask> = { enter: passThrough };

export const oneOffElement = (process: FlowNode, { lock }: TaskDefaults): OneOffTask => ({
  ...bareNode('oneOffTask', { id: ONE_OFF_ID, name: null }, process),
  lock,
});
