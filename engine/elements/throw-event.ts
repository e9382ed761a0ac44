import type { Failure } from '../contract.js';
import { warnOfUnused } from '../model/check-parts.js';
import { checkThrown } from '../model/check-thrown.js';
import type { EventDefinition, FlowNode } from '../model/model.js';
import { AUTOMATIC_PARTS } from '../model/read-automatic-task.js';
import { definitionsOf, EVENT_PARTS, readEvent } from '../model/read-event.js';
import { readSender, readSending } from '../model/read-sending.js';
import { readThrown } from '../model/read-thrown.js';
import type { Reading } from '../model/reading.js';
import { attribute, isFalse, isTrue, type XmlElement } from '../model/xml.js';
import { interrupt, othersIn } from '../run/cancel.js';
import { compensate, scopesToCompensate, undoNext } from '../run/compensation.js';
import type { Run } from '../run/run.js';
import { fire, subscriptionsTo } from '../run/subscriptions.js';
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
  check: checkThrown,
  enter: ({ act }, token, run) => act(token, run),
  // Only compensation starts paths inside an event.
  pathEnded: (_event, token, run) => undoNext(run, token),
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
  if (event.kind !== 'message') {
    const parts = ['zeebe:taskDefinition', '@caseline:inline'];
    warnOfUnused(id, xml, parts, 'only an event that throws a message has a handler', reading.findings);
  }
  switch (event.kind) {
    case 'message': {
      const implementation = readSender(node, xml, definition, reading);
      if (!implementation) reading.findings.warn(id, sendsNothing(id));
      return implementation ? (token, run) => perform(node, implementation, token, run) : goOn;
    }
    case 'signal': {
      const sending = readSending(id, event, xml, definition, reading);
      const isAsync = isTrue(attribute(definition, 'camunda:async'));
      return (token, run) => {
        const sent = sending(run.environmentOf(token));
        // One with a key finds its cases through the store, this case too.
        const own = sent.key === undefined ? subscriptionsTo(run, sent) : [];
        const firings = own.map((each) => fire(run, each, sent.payload));
        run.emit(sent);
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
      if (isFalse(attribute(definition, 'waitForCompletion'))) {
        warnOfUnused(id, definition, ['@waitForCompletion'], 'a compensation is always waited for', reading.findings);
      }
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

const sendsNothing = (id: string): Failure => ({
  code: 'NO_TASK_TYPE',
  message: `Message event "${id}" names no message and no handler, so it sends nothing.`,
  fix: 'To reach other cases, give it a messageRef. To reach another system, give its definition camunda:type="external" with a camunda:topic, or the event a zeebe:taskDefinition.',
});
