import { type Model, readModels } from '../../engine/index.js';

export type Attributes = Record<string, string>;

/** What an event catches or throws. Null stands for every code, or every activity. */
export type EventSpec =
  | { duration: string }
  | { date: string }
  | { cycle: string }
  | { message: string }
  | { signal: string }
  | { condition: string }
  | { link: string }
  | { escalation: string | null }
  | { compensate: string | null }
  | 'terminate'
  | 'cancel'
  | { error: string | null; codeVariable?: string; messageVariable?: string };

type Draw = (inside: ModelBuilder) => void;

const NAMESPACES = {
  xmlns: 'http://www.omg.org/spec/BPMN/20100524/MODEL',
  'xmlns:camunda': 'http://camunda.org/schema/1.0/bpmn',
  'xmlns:zeebe': 'http://camunda.org/schema/zeebe/1.0',
  'xmlns:caseline': 'https://caseline.dev/schema/bpmn',
};

/** Begins a process at the start event `start`. Each element added is connected to the one before. */
export const model = (id = 'process', attributes: Attributes = {}) => new ModelBuilder(id, attributes);

export class ModelBuilder {
  #body = [tag('startEvent', { id: 'start' })];
  readonly #declarations: string[] = [];
  #current = 'start';
  #flowCount = 0;
  #nextFlow: { id?: string; condition?: string } = {};

  constructor(
    readonly id: string,
    readonly attributes: Attributes,
  ) {}

  /** Gives the start event a trigger. */
  startsOn(event: EventSpec): this {
    this.#body[0] = tag('startEvent', { id: 'start' }, this.#definitionOf(event));
    return this;
  }

  element(type: string, id: string, attributes: Attributes = {}, content = ''): this {
    this.#body.push(tag(type, { id, ...attributes }, content));
    return this.to(id);
  }

  task(id: string, attributes?: Attributes): this {
    return this.element('task', id, attributes);
  }

  userTask(id: string, attributes?: Attributes, content?: string): this {
    return this.element('userTask', id, attributes, content);
  }

  serviceTask(id: string, attributes?: Attributes, content?: string): this {
    return this.element('serviceTask', id, { 'camunda:type': 'external', 'camunda:topic': id, ...attributes }, content);
  }

  /** Its task type is its id, as for `serviceTask`. */
  inlineTask(id: string, attributes?: Attributes, content?: string): this {
    return this.serviceTask(id, { 'caseline:inline': 'true', ...attributes }, content);
  }

  /** Evaluates JUEL, and stores its value if a variable is named. */
  expression(id: string, source: string, resultVariable = '', attributes?: Attributes): this {
    const binding = { 'camunda:expression': source, 'camunda:resultVariable': resultVariable };
    return this.element('serviceTask', id, { ...binding, ...attributes });
  }

  call(id: string, calledElement: string, content?: string): this {
    return this.element('callActivity', id, { calledElement }, content);
  }

  /** What `draw` adds goes inside, after the start event `<id>-start`. */
  subProcess(id: string, draw: Draw, attributes?: Attributes, content = '', type = 'subProcess'): this {
    return this.element(type, id, attributes, content + this.#inside(id, draw));
  }

  /** What `draw` adds goes inside. Its first element, and each one after `item()`, has no flow that leads to it. */
  adHoc(id: string, draw: Draw, attributes?: Attributes, content = ''): this {
    const inside = this.#inside(id, () => {
      this.#body = [];
      draw(this.item());
    });
    return this.element('adHocSubProcess', id, attributes, content + inside);
  }

  /** No flow leads to the next element. */
  item(): this {
    return this.from('');
  }

  milestone(id: string, condition: string): this {
    return this.raw(tag('intermediateThrowEvent', { id, 'caseline:milestone': condition }));
  }

  eventSubprocess(id: string, event: EventSpec, draw: Draw, isInterrupting = true): this {
    const inside = this.#inside(id, draw, { isInterrupting: `${isInterrupting}` }, this.#definitionOf(event));
    return this.raw(tag('subProcess', { id, triggeredByEvent: 'true' }, inside));
  }

  /** Gives `host` a compensation handler, by default a user task. */
  undoneBy(id: string, host: string, type = 'userTask', attributes?: Attributes): this {
    const boundary = `${id}-boundary`;
    return this.raw(tag('boundaryEvent', { id: boundary, attachedToRef: host }, '<compensateEventDefinition/>'))
      .raw(tag(type, { id, isForCompensation: 'true', ...attributes }))
      .raw(tag('association', { sourceRef: boundary, targetRef: id }));
  }

  receiveTask(id: string, message = id, attributes?: Attributes): this {
    return this.element('receiveTask', id, { messageRef: this.#declare('message', { name: message }), ...attributes });
  }

  catchEvent(id: string, event: EventSpec, attributes?: Attributes, content = ''): this {
    return this.element('intermediateCatchEvent', id, attributes, content + this.#definitionOf(event));
  }

  throwEvent(id: string, event: EventSpec, attributes?: Attributes, content = ''): this {
    return this.element('intermediateThrowEvent', id, attributes, content + this.#definitionOf(event));
  }

  /** Goes on drawing from the event that catches the link. */
  link(id: string): this {
    const definition = this.#definitionOf({ link: id });
    return this.throwEvent(`${id}-throw`, { link: id })
      .raw(tag('intermediateCatchEvent', { id }, definition))
      .from(id);
  }

  /** Attaches an event to `host`, and goes on drawing from the event. */
  boundary(id: string, host: string, event: EventSpec, attributes?: Attributes, content = ''): this {
    this.raw(tag('boundaryEvent', { id, attachedToRef: host, ...attributes }, content + this.#definitionOf(event)));
    return this.from(id);
  }

  exclusive(id: string, attributes?: Attributes): this {
    return this.element('exclusiveGateway', id, attributes);
  }

  parallel(id: string): this {
    return this.element('parallelGateway', id);
  }

  end(id = 'end', event?: EventSpec, attributes?: Attributes, content = ''): this {
    return this.element('endEvent', id, attributes, content + (event ? this.#definitionOf(event) : ''));
  }

  /** Goes back to an element, to draw another flow from it. */
  from(id: string): this {
    this.#current = id;
    return this;
  }

  /** Draws a flow to an element that is added elsewhere. */
  to(id: string): this {
    if (this.#current === '') return this.from(id);
    const { id: flowId = `flow${++this.#flowCount}`, condition } = this.#nextFlow;
    const content = condition === undefined ? '' : tag('conditionExpression', {}, escapeXml(condition));
    this.#body.push(tag('sequenceFlow', { id: flowId, sourceRef: this.#current, targetRef: id }, content));
    this.#nextFlow = {};
    return this.from(id);
  }

  /** Gives the next flow a condition. */
  when(condition: string): this {
    this.#nextFlow.condition = condition;
    return this;
  }

  /** Gives the next flow an id. */
  via(id: string): this {
    this.#nextFlow.id = id;
    return this;
  }

  raw(xml: string): this {
    this.#body.push(xml);
    return this;
  }

  xml(): string {
    const process = tag('process', { id: this.id, isExecutable: 'true', ...this.attributes }, this.#body.join('\n'));
    return tag('definitions', NAMESPACES, this.#declarations.join('') + process);
  }

  build(): Promise<Model> {
    return readModel(this.xml());
  }

  /** The errors, then the warnings, each as `element: CODE`. */
  async findings(): Promise<string[]> {
    const { errors, warnings } = await readModels(this.xml());
    return [...errors, ...warnings].map(({ elementId, code }) => `${elementId}: ${code}`);
  }

  #inside(id: string, draw: Draw, startAttributes?: Attributes, definition?: string): string {
    const [body, current, nextFlow] = [this.#body, this.#current, this.#nextFlow];
    this.#body = [tag('startEvent', { id: `${id}-start`, ...startAttributes }, definition)];
    this.#nextFlow = {};
    draw(this.from(`${id}-start`));
    const inside = this.#body.join('\n');
    [this.#body, this.#current, this.#nextFlow] = [body, current, nextFlow];
    return inside;
  }

  #definitionOf(event: EventSpec): string {
    if (typeof event === 'string') return tag(`${event}EventDefinition`, {});
    if ('link' in event) return tag('linkEventDefinition', { name: event.link });
    if ('compensate' in event) return tag('compensateEventDefinition', { activityRef: event.compensate ?? '' });
    if ('condition' in event) {
      return tag('conditionalEventDefinition', {}, tag('condition', {}, escapeXml(event.condition)));
    }
    if ('signal' in event) {
      return tag('signalEventDefinition', {
        signalRef: this.#declare('signal', { name: event.signal }),
      });
    }
    if ('escalation' in event) {
      const escalationRef = event.escalation ? this.#declare('escalation', { escalationCode: event.escalation }) : '';
      return tag('escalationEventDefinition', { escalationRef });
    }
    if ('duration' in event) return timer('timeDuration', event.duration);
    if ('date' in event) return timer('timeDate', event.date);
    if ('cycle' in event) return timer('timeCycle', event.cycle);
    if ('message' in event) {
      return tag('messageEventDefinition', {
        messageRef: this.#declare('message', { name: event.message }),
      });
    }
    return tag('errorEventDefinition', {
      ...(event.error !== null && { errorRef: this.#declare('error', { errorCode: event.error }) }),
      ...(event.codeVariable && { 'camunda:errorCodeVariable': event.codeVariable }),
      ...(event.messageVariable && { 'camunda:errorMessageVariable': event.messageVariable }),
    });
  }

  #declare(type: string, attributes: Attributes): string {
    const id = `${type}${this.#declarations.length + 1}`;
    this.#declarations.push(tag(type, { id, ...attributes }));
    return id;
  }
}

export async function readModel(xml: string): Promise<Model> {
  const { models, errors } = await readModels(xml);
  if (!models[0]) throw new Error(errors.map(({ message }) => message).join('\n'));
  return models[0];
}

export const extensions = (...parts: string[]): string => tag('extensionElements', {}, parts.join(''));

export const multiInstance = (attributes: Attributes, ...parts: string[]): string =>
  tag('multiInstanceLoopCharacteristics', attributes, parts.join(''));

export const text = (name: string, content: string, attributes: Attributes = {}): string =>
  tag(name, attributes, escapeXml(content));

export const listener = (event: string, attributes: Attributes, content?: string): string =>
  tag('camunda:executionListener', { event, ...attributes }, content);

export const taskListener = (event: string, attributes: Attributes, content?: string): string =>
  tag('camunda:taskListener', { event, ...attributes }, content);

/** Camunda 7's mappings, each as its name and its source. */
export function inputOutput(inputs: Attributes, outputs: Attributes = {}): string {
  const write = (side: string, sources: Attributes) =>
    Object.entries(sources).map(([name, source]) => text(`camunda:${side}Parameter`, source, { name }));
  return tag('camunda:inputOutput', {}, [...write('input', inputs), ...write('output', outputs)].join(''));
}

/** Camunda 8's mappings, each as its target and its source. */
export function ioMapping(inputs: Attributes, outputs: Attributes = {}): string {
  const write = (side: string, sources: Attributes) =>
    Object.entries(sources).map(([target, source]) => tag(`zeebe:${side}`, { source, target }));
  return tag('zeebe:ioMapping', {}, [...write('input', inputs), ...write('output', outputs)].join(''));
}

/** Each as an attribute of ours, such as `{ precondition: '= ready' }`. */
export const rules = (settings: Attributes): Attributes =>
  Object.fromEntries(Object.entries(settings).map(([name, value]) => [`caseline:${name}`, value]));

export const retryCycle = (cycle: string): string => extensions(tag('camunda:failedJobRetryTimeCycle', {}, cycle));

export const ASYNC_BEFORE = { 'camunda:asyncBefore': 'true' };
export const ASYNC_AFTER = { 'camunda:asyncAfter': 'true' };
export const NOT_EXCLUSIVE = { 'camunda:exclusive': 'false' };
export const NON_INTERRUPTING = { cancelActivity: 'false' };

const timer = (kind: string, text: string): string => tag('timerEventDefinition', {}, tag(kind, {}, escapeXml(text)));

export function tag(name: string, attributes: Attributes, content = ''): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escapeXml(value)}"`);
  return `<${name}${pairs.join('')}>${content}</${name}>`;
}

const escapeXml = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
