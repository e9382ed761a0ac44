import { type Model, readModels } from '../../engine/index.js';

type Attributes = Record<string, string>;

/** What a catch or boundary event waits for. `{ error: null }` catches every error. */
type EventSpec =
  | { duration: string }
  | { date: string }
  | { cycle: string }
  | { message: string }
  | { error: string | null; codeVariable?: string; messageVariable?: string };

const NAMESPACES = {
  xmlns: 'http://www.omg.org/spec/BPMN/20100524/MODEL',
  'xmlns:camunda': 'http://camunda.org/schema/1.0/bpmn',
  'xmlns:zeebe': 'http://camunda.org/schema/zeebe/1.0',
  'xmlns:caseline': 'https://caseline.dev/schema/bpmn',
};

/** Begins a process at the start event `start`. Each element added is connected to the one before. */
export const model = (id = 'process', attributes: Attributes = {}) => new ModelBuilder(id, attributes);

export class ModelBuilder {
  readonly #body = [tag('startEvent', { id: 'start' })];
  readonly #declarations: string[] = [];
  #current = 'start';
  #flowCount = 0;
  #nextFlow: { id?: string; condition?: string } = {};

  constructor(
    readonly id: string,
    readonly attributes: Attributes,
  ) {}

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

  receiveTask(id: string, message = id, attributes?: Attributes): this {
    return this.element('receiveTask', id, { messageRef: this.#declare('message', { name: message }), ...attributes });
  }

  catchEvent(id: string, event: EventSpec, attributes?: Attributes): this {
    return this.element('intermediateCatchEvent', id, attributes, this.#definitionOf(event));
  }

  /** Attaches an event to `host`, and goes on drawing from the event. */
  boundary(id: string, host: string, event: EventSpec, attributes?: Attributes): this {
    this.#body.push(tag('boundaryEvent', { id, attachedToRef: host, ...attributes }, this.#definitionOf(event)));
    return this.from(id);
  }

  exclusive(id: string, attributes?: Attributes): this {
    return this.element('exclusiveGateway', id, attributes);
  }

  parallel(id: string): this {
    return this.element('parallelGateway', id);
  }

  end(id = 'end'): this {
    return this.element('endEvent', id);
  }

  /** Goes back to an element, to draw another flow from it. */
  from(id: string): this {
    this.#current = id;
    return this;
  }

  /** Draws a flow to an element that is added elsewhere. */
  to(id: string): this {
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

  #definitionOf(event: EventSpec): string {
    if ('duration' in event) return timer('timeDuration', event.duration);
    if ('date' in event) return timer('timeDate', event.date);
    if ('cycle' in event) return timer('timeCycle', event.cycle);
    if ('message' in event) {
      return tag('messageEventDefinition', { messageRef: this.#declare('message', { name: event.message }) });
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

export const extensions = (xml: string): string => tag('extensionElements', {}, xml);

export const retryCycle = (cycle: string): string => extensions(tag('camunda:failedJobRetryTimeCycle', {}, cycle));

export const ASYNC_BEFORE = { 'camunda:asyncBefore': 'true' };
export const ASYNC_AFTER = { 'camunda:asyncAfter': 'true' };
export const NOT_EXCLUSIVE = { 'camunda:exclusive': 'false' };
export const NON_INTERRUPTING = { cancelActivity: 'false' };

const timer = (kind: string, text: string): string => tag('timerEventDefinition', {}, tag(kind, {}, escapeXml(text)));

function tag(name: string, attributes: Attributes, content = ''): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escapeXml(value)}"`);
  return `<${name}${pairs.join('')}>${content}</${name}>`;
}

const escapeXml = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
