import type { Failure } from '../contract.js';
import { catcherAmong, type EventDefinition, type FlowNode } from '../model/model.js';
import { AUTOMATIC_PARTS, readImplementation } from '../model/read-automatic-task.js';
import { definitionsOf, EVENT_PARTS, invalidEvent, readEvent } from '../model/read-event.js';
import { readThrown } from '../model/read-thrown.js';
import { gather, readTransfers } from '../model/read-transfers.js';
import type { Reading } from '../model/reading.js';
import { isExpression } from '../model/setting.js';
import { attribute, isTrue, type XmlElement } from '../model/xml.js';
import { interrupt, othersIn } from '../run/cancel.js';
import { compensate, scopesToCompensate } from '../run/compensation.js';
import type { Run } from '../run/run.js';
import { fire, subscriptionsToSignal } from '../run/subscriptions.js';
import { throwFrom } from '../run/throwing.js';
import type { Thrown, Token } from '../state.js';
import { perform } from './automatic-task.js';
import type { BpmnBehaviour } from './behaviour.js';

type Act = (token: Token, run: Run) => void;

export interface ThrowEvent<Type extends string = string> extends FlowNode<Type> {
  readonly event: EventDefinition;
  readonly act: Act;
}

const ANYWHERE = ['none', 'message', 'signal', 'escalation', 'compensate'] as const;

const throwEvent = <Type extends string>(
  type: Type,
  kinds: EventDefinition['kind'][],
): BpmnBehaviour<ThrowEvent<Type>> => ({
  reads: [...EVENT_PARTS, ...AUTOMATIC_PARTS],
  read(node, xml, reading) {
    const event = readEvent(node.id, xml, kinds, reading);
    const [definition = xml] = definitionsOf(xml, reading);
    const endsWith =
      event.kind === 'error' ? readThrown(node.id, event, reading) : event.kind === 'cancel' && (() => CANCEL);
    return { ...node, type, event, act: readAct(node, event, xml, definition, reading), ...(endsWith && { endsWith }) };
  },
  check,
  enter: ({ act }, token, run) => act(token, run),
});

export const endEvent = throwEvent('endEvent', [...ANYWHERE, 'error', 'terminate', 'cancel']);
export const intermediateThrowEvent = throwEvent('intermediateThrowEvent', [...ANYWHERE, 'link']);

const CANCEL: Thrown = { kind: 'cancel' };

const goOn: Act = (token, run) => run.proceed(token, 'completing');

const endOthers: Act = (token, run) => interrupt(run, othersIn(run, run.tokens.get(token.scopeId), token));

function readAct(
  node: FlowNode,
  event: EventDefinition,
  xml: XmlElement,
  definition: XmlElement,
  reading: Reading,
): Act {
  const { id } = node;
  switch (event.kind) {
    case 'message': {
      const implementation = readImplementation(node, xml, definition, reading);
      if (!implementation) reading.findings.warn(id, sendsNothing(id));
      return implementation ? (token, run) => perform(node, implementation, token, run) : goOn;
    }
    case 'signal': {
      const transfers = readTransfers(id, definition, 'in', reading);
      const isAsync = isTrue(attribute(definition, 'camunda:async'));
      return (token, run) => {
        const environment = run.environmentOf(token);
        const payload = gather(transfers, environment);
        const firings = subscriptionsToSignal(run, event.name(environment)).map((each) => fire(run, each, payload));
        goOn(token, run);
        if (isAsync) for (const firing of firings) run.stopAtSavePoint(firing, 'firing');
        else run.start(firings);
      };
    }
    case 'escalation': {
      const thrown = readThrown(id, event, reading);
      return (token, run) => {
        goOn(token, run);
        throwFrom(run, token, thrown(run.environmentOf(token)));
      };
    }
    case 'compensate':
      return (token, run) => compensate(run, token, scopesToCompensate(run, token), event.activityId);
    case 'cancel':
      return (token, run) => {
        endOthers(token, run);
        compensate(run, token, [run.tokens.get(token.scopeId)]);
      };
    case 'terminate':
      return (token, run) => {
        endOthers(token, run);
        goOn(token, run);
      };
    default:
      return goOn;
  }
}

function check({ id, event, parent }: ThrowEvent, { elements, findings }: Reading): void {
  const scopes: FlowNode[] = [];
  for (let scope = parent; scope; scope = scope.parent) scopes.push(scope);
  const isCaught = (thrown: Thrown) => scopes.some(({ catchers }) => catcherAmong(catchers, thrown));

  if (event.kind === 'cancel') {
    if (parent?.type !== 'transaction') findings.error(id, outsideTransaction(id));
    else if (!isCaught(CANCEL)) findings.warn(id, cancelNotCaught(id));
  } else if (event.kind === 'error' && event.code && !isExpression(event.code)) {
    if (!isCaught({ kind: 'error', code: event.code })) findings.warn(id, errorNotCaught(id, event.code));
  } else if (event.kind === 'compensate' && event.activityId) {
    const activity = elements.get(`${event.activityId} body`) ?? elements.get(event.activityId);
    const inReach = scopes.slice(0, scopes.findIndex(({ isEventSubprocess }) => !isEventSubprocess) + 1);
    if (!inReach.includes(activity?.parent as FlowNode)) findings.error(id, outOfReach(id, event.activityId));
  }
}

const sendsNothing = (id: string): Failure => ({
  code: 'NO_TASK_TYPE',
  message: `Message event "${id}" names no handler, so it sends nothing.`,
  fix: 'Give its event definition camunda:type="external" with a camunda:topic, or the event a zeebe:taskDefinition.',
});

const outsideTransaction = (id: string): Failure =>
  invalidEvent(
    `Cancel end event "${id}" is not directly inside a transaction.`,
    'Move it there, or use a terminate end event.',
  );

const cancelNotCaught = (id: string): Failure => ({
  code: 'CANCEL_NOT_CAUGHT',
  message: `The transaction that "${id}" cancels has no cancel boundary event, so the case would get an incident.`,
  fix: 'Attach a cancel boundary event to the transaction.',
});

const errorNotCaught = (id: string, code: string): Failure => ({
  code: 'ERROR_NOT_CAUGHT',
  message: `Nothing in this process catches the error "${code}" of "${id}". Unless a caller does, the case gets an incident.`,
  fix: 'Add an error boundary event or event subprocess, or use a plain end event.',
});

const outOfReach = (id: string, activityId: string): Failure =>
  invalidEvent(
    `"${id}" compensates "${activityId}", which is no activity in its scope.`,
    'Name an activity beside the event or, from an event subprocess, beside that.',
  );
