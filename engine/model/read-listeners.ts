import type { Failure } from '../contract.js';
import type { Occasion } from '../run/environment.js';
import type { Effect, FlowNode } from './model.js';
import { scriptIn } from './read-code.js';
import { readRetries } from './read-retry-policy.js';
import { type Job, readCall, readJavaWork, readScriptWork, type Work } from './read-work.js';
import type { Reading } from './reading.js';
import { attribute, childNamed, childrenNamed, type XmlElement } from './xml.js';

export const LISTENER_PARTS = ['camunda:executionListener', 'zeebe:executionListeners'];
export const TASK_LISTENER_PARTS = ['camunda:taskListener', 'zeebe:taskListeners'];

/** Camunda 8's names for a task's events, with Camunda 7's. */
const SAME_EVENTS = new Map([
  ['creating', 'create'],
  ['assigning', 'assignment'],
  ['updating', 'update'],
  ['completing', 'complete'],
  ['canceling', 'delete'],
]);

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
  readonly flowId?: string;
}

/** In the order of the file. */
export function readListeners(node: FlowNode, xml: XmlElement, site: ListenerSite, reading: Reading): Listener[] {
  const { sort, events, flowId } = site;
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
    counts.set(event, (counts.get(event) ?? 0) + 1);
    const path = [id, event, ...(counts.get(event) === 1 ? [] : [`${counts.get(event)}`])];
    const job = { node: { ...node, id }, xml, binding: listener, path, setting: `${event} listener` };
    const work = events.includes(event) && readListenerWork(job, reading);
    if (!work) {
      reading.findings.error(id, badListener(id, events));
      return [];
    }
    const occasion: Occasion = { eventName: event, ...(flowId && { flowId }) };
    const effect: Effect = (environment) =>
      environment.run.data.assign(environment.token, work(environment.during(occasion)));
    return { event, isCamunda8: listener.name.startsWith('zeebe:'), effect, xml: listener };
  });
}

export const effectsOn = (event: string, listeners: readonly Listener[]): Effect[] =>
  listeners.filter((listener) => listener.event === event).map(({ effect }) => effect);

function readListenerWork(job: Job, reading: Reading): Work | undefined {
  const { binding, node } = job;
  const [taskType, retries] = [attribute(binding, 'type'), attribute(binding, 'retries')];
  const retry = retries === undefined ? node.retry : readRetries(node.id, retries, reading);
  if (taskType) return readCall({ ...job, node: { ...node, retry } }, { taskType }, reading);
  const script = childNamed(binding, 'camunda:script');
  return readJavaWork(job, '', reading) ?? (script && readScriptWork(job, scriptIn(script), reading));
}

const badListener = (id: string, events: readonly string[]): Failure => ({
  code: 'INVALID_SETTING',
  message: `A listener of "${id}" does not say what it runs, or names no event that occurs there.`,
  fix: `Give it one of the events ${events.join(', ')}, and a class, an expression, a script or a type.`,
});
