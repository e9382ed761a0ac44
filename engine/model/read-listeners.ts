import type { Failure } from '../contract.js';
import type { Occasion } from '../run/environment.js';
import { checkExtension } from './check-parts.js';
import type { Effect, FlowNode } from './model.js';
import { scriptIn } from './read-code.js';
import { readHeaders } from './read-handler.js';
import { readRetries } from './read-retry-policy.js';
import { type Job, readCall, readJavaWork, readScriptWork, type Work } from './read-work.js';
import type { Reading } from './reading.js';
import { attribute, childNamed, childrenNamed, type XmlElement } from './xml.js';

export const LISTENER_PARTS = ['camunda:executionListener', 'zeebe:executionListeners'];
export const TASK_LISTENER_PARTS = ['camunda:taskListener', 'zeebe:taskListeners'];

/** Camunda 8's event for a multi-instance as a whole, before its collection is read. */
export const BEFORE_ALL = 'beforeAll';

/** Camunda 8's names for a task's events, with Camunda 7's. */
const SAME_EVENTS = new Map([
  ['creating', 'create'],
  ['assigning', 'assignment'],
  ['updating', 'update'],
  ['completing', 'complete'],
  ['canceling', 'delete'],
]);

const PARTS_IN_7 = [
  ...['@event', '@class', '@delegateExpression', '@expression'],
  ...['camunda:script', 'camunda:field', 'timerEventDefinition'],
];
const PARTS_IN_8 = ['@eventType', '@type', '@retries', 'zeebe:taskHeaders'];

export interface Listener {
  readonly event: string;
  readonly isCamunda8: boolean;
  readonly effect: Effect;
  readonly xml: XmlElement;
}

export interface ListenerSite {
  readonly sort: 'execution' | 'task';
  /** The events that occur here. */
  readonly events: readonly string[];
  /** Those of the loop around this activity, or of the activity in this loop. */
  readonly passedOver?: readonly string[];
  readonly flowId?: string;
}

/** In the order of the file. */
export function readListeners(node: FlowNode, xml: XmlElement, site: ListenerSite, reading: Reading): Listener[] {
  const { sort, events, passedOver, flowId } = site;
  const id = flowId ?? node.id;
  const counts = new Map<string, number>();
  const listeners = [
    ...childrenNamed(xml, `camunda:${sort}Listener`),
    ...(childNamed(xml, `zeebe:${sort}Listeners`)?.children ?? []),
  ];
  return listeners.flatMap((listener) => {
    const written = attribute(listener, 'event') ?? attribute(listener, 'eventType') ?? '';
    // Whatever a listener on a flow calls its event, Camunda 7 runs it when the flow is taken.
    const event = flowId ? 'take' : (SAME_EVENTS.get(written) ?? written);
    if (passedOver?.includes(event)) return [];
    counts.set(event, (counts.get(event) ?? 0) + 1);
    const path = [id, event, ...(counts.get(event) === 1 ? [] : [`${counts.get(event)}`])];
    const job = { node: { ...node, id }, xml, binding: listener, path, setting: `${event} listener` };
    const work = events.includes(event) && readListenerWork(job, reading);
    if (!work) {
      reading.findings.error(id, badListener(id, events));
      return [];
    }
    const occasion: Occasion = { eventName: event, ...(flowId && { flowId }) };
    const isCamunda8 = listener.name.startsWith('zeebe:');
    const effect: Effect = (environment) => {
      const { run, token } = environment;
      const variables = work(environment.during(occasion));
      // In Camunda 8, what a listener gives before the element's work stays in the element. Afterwards it gets out.
      if (!isCamunda8 || sort === 'task') run.data.assign(token, variables);
      else if (event === 'end') run.data.assign(environment.outer().token, variables);
      else run.data.assignLocal(token.id, variables);
    };
    return { event, isCamunda8, effect, xml: listener };
  });
}

export const effectsOn = (event: string, listeners: readonly Listener[]): Effect[] =>
  listeners.filter((listener) => listener.event === event).map(({ effect }) => effect);

function readListenerWork(job: Job, reading: Reading): Work | undefined {
  const { binding, node } = job;
  checkExtension(node.id, binding, binding.name.startsWith('zeebe:') ? PARTS_IN_8 : PARTS_IN_7, reading.findings);
  const [taskType, retries] = [attribute(binding, 'type'), attribute(binding, 'retries')];
  const retry = retries === undefined ? node.retry : readRetries(node.id, retries, reading);
  if (taskType)
    return readCall({ ...job, node: { ...node, retry } }, { taskType, headers: readHeaders(binding) }, reading);
  const script = childNamed(binding, 'camunda:script');
  return readJavaWork(job, '', reading) ?? (script && readScriptWork(job, scriptIn(script), reading));
}

const badListener = (id: string, events: readonly string[]): Failure => ({
  code: 'INVALID_SETTING',
  message: `A listener of "${id}" does not say what it runs, or names no event that occurs there.`,
  fix: `Give it one of the events ${events.join(', ')}, and a class, an expression, a script or a type.`,
});
