import { adHocSubProcess } from './ad-hoc-subprocess.js';
import { businessRuleTask, scriptTask, sendTask, serviceTask } from './automatic-task.js';
import type { Behaviour, BpmnBehaviour } from './behaviour.js';
import { boundaryEvent } from './boundary-event.js';
import { callActivity } from './call-activity.js';
import { intermediateCatchEvent, receiveTask } from './catch-event.js';
import { compensation } from './compensation.js';
import { eventBasedGateway } from './event-based-gateway.js';
import { exclusiveGateway } from './exclusive-gateway.js';
import { inclusiveGateway } from './inclusive-gateway.js';
import { itemRun } from './item-run.js';
import { milestone } from './milestone.js';
import { multiInstanceBody } from './multi-instance.js';
import { oneOffTask } from './one-off-task.js';
import { parallelGateway } from './parallel-gateway.js';
import { process } from './process.js';
import { startEvent } from './start-event.js';
import { subProcess, transaction } from './subprocess.js';
import { manualTask, task } from './task.js';
import { taskListener } from './task-listener.js';
import { endEvent, intermediateThrowEvent } from './throw-event.js';
import { userTask } from './user-task.js';

/** By BPMN name. An element that is not here is refused at deployment. */
const written = {
  adHocSubProcess,
  boundaryEvent,
  businessRuleTask,
  callActivity,
  endEvent,
  eventBasedGateway,
  exclusiveGateway,
  inclusiveGateway,
  intermediateCatchEvent,
  intermediateThrowEvent,
  manualTask,
  parallelGateway,
  process,
  receiveTask,
  scriptTask,
  sendTask,
  serviceTask,
  startEvent,
  subProcess,
  task,
  transaction,
  userTask,
};

/** With those that the reader adds. */
const behaviours = { ...written, compensation, itemRun, milestone, multiInstanceBody, oneOffTask, taskListener };

export type Element = Parameters<(typeof behaviours)[keyof typeof behaviours]['enter']>[0];

export const behaviourOf = ({ type }: Element): Behaviour<Element> => behaviours[type];

export const behaviourNamed = (name: string): BpmnBehaviour<Element> | undefined =>
  Object.hasOwn(written, name) ? written[name as keyof typeof written] : undefined;
