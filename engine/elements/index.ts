import type { Behaviour } from './behaviour.js';
import { boundaryEvent } from './boundary-event.js';
import { endEvent } from './end-event.js';
import { exclusiveGateway } from './exclusive-gateway.js';
import { intermediateCatchEvent } from './intermediate-catch-event.js';
import { intermediateThrowEvent } from './intermediate-throw-event.js';
import { parallelGateway } from './parallel-gateway.js';
import { process } from './process.js';
import { receiveTask } from './receive-task.js';
import { serviceTask } from './service-task.js';
import { startEvent } from './start-event.js';
import { manualTask, task } from './task.js';
import { userTask } from './user-task.js';

/** By BPMN name. An element that is not here is refused at deployment. */
const behaviours = {
  boundaryEvent,
  endEvent,
  exclusiveGateway,
  intermediateCatchEvent,
  intermediateThrowEvent,
  manualTask,
  parallelGateway,
  process,
  receiveTask,
  serviceTask,
  startEvent,
  task,
  userTask,
};

export type Element = ReturnType<(typeof behaviours)[keyof typeof behaviours]['read']>;

export const behaviourOf = ({ type }: Element): Behaviour<Element> => behaviours[type];

export const behaviourNamed = (name: string): Behaviour<Element> | undefined =>
  Object.hasOwn(behaviours, name) ? behaviours[name as Element['type']] : undefined;
