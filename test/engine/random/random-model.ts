import {
  type Attributes,
  type EventSpec,
  listener,
  type ModelBuilder,
  model,
  tag,
  taskListener,
  text,
} from '../model-builder.js';
import type { Dice } from './dice.js';
import {
  adHocRules,
  CODES,
  caughtEvents,
  condition,
  effects,
  exitRule,
  itemRules,
  listenerWork,
  loop,
  markers,
  outsideEvent,
  SIGNALS,
} from './random-parts.js';

type Block = (drawing: Drawing, id: string) => unknown;

/** A process, and the one that it may call. They are nested blocks with one way in and one out, so every case can end. */
export function randomModels(dice: Dice): ModelBuilder[] {
  return [new Drawing(dice, model('main'), 3), new Drawing(dice, model('called'), 2)].map((drawing) => {
    drawing.scope('process');
    return drawing.builder;
  });
}

class Drawing {
  #count = 0;

  constructor(
    readonly dice: Dice,
    readonly builder: ModelBuilder,
    public depth: number,
  ) {}

  block(): void {
    const block = this.dice.pick(this.depth <= 0 || this.dice.oneIn(5) ? LEAVES : BRANCHES);
    this.deeper(() => block(this, this.nextId()));
  }

  deeper(draw: () => void): void {
    this.depth--;
    draw();
    this.depth++;
  }

  nextId(): string {
    return `${this.builder.id}${this.#count++}`;
  }

  scope(type: string): void {
    this.block();
    this.end(type === 'transaction' ? ['cancel'] : []);
    if (this.dice.oneIn(8)) this.builder.milestone(this.nextId(), condition(this.dice));
    this.eventSubprocesses();
  }

  eventSubprocesses(): void {
    const { dice, builder } = this;
    for (const [event, interrupts] of this.depth > 0 ? caughtEvents(dice, this.nextId(), true) : []) {
      builder.eventSubprocess(this.nextId(), event, () => this.deeper(() => this.scope('event')), interrupts);
    }
  }

  /** Items with rules, some with blocks behind them, and perhaps a milestone and a join. */
  adHocContents(): void {
    const { dice, builder } = this;
    const join = dice.oneIn(4) && this.nextId();
    if (join) builder.raw(tag('inclusiveGateway', { id: join }));
    for (let count = 1 + dice.below(3); count > 0; count--) {
      const [type, attributes] = dice.pick(this.depth > 0 ? [...ITEMS, ...PHASES] : ITEMS);
      builder.item();
      this.deeper(() => this.activity(this.nextId(), type, { ...attributes, ...itemRules(dice) }));
      if (dice.oneIn(4)) this.block();
      if (join) builder.to(join);
      else if (dice.oneIn(6)) this.end();
    }
    if (dice.oneIn(3)) builder.milestone(this.nextId(), condition(dice));
    this.eventSubprocesses();
  }

  end(others: EventSpec[] = []): void {
    const { dice } = this;
    const event = dice.pick<EventSpec | undefined>([undefined, undefined, 'terminate', thrown(dice), ...others]);
    if (!dice.oneIn(5)) this.builder.end(this.nextId(), event, markers(dice), effects(dice));
  }

  /** Adds what any activity may have: markers, a loop, a compensation handler and boundary events. */
  activity(id: string, type: string, attributes = {}, ownExtensions: string[] = []): void {
    const { dice, builder } = this;
    const isScope = type === 'subProcess' || type === 'transaction' || type === 'adHocSubProcess';
    const all = { ...attributes, ...markers(dice) };
    const content = effects(dice, ...ownExtensions) + (dice.oneIn(5) ? loop(dice) : '');
    if (type === 'adHocSubProcess') {
      const [settings, completion] = adHocRules(dice);
      builder.adHoc(id, () => this.adHocContents(), { ...all, ...settings }, content + completion);
    } else if (isScope)
      builder.subProcess(id, () => this.scope(type), { ...all, ...(dice.oneIn(4) && exitRule(dice)) }, content, type);
    else builder.element(type, id, all, content);
    if (dice.oneIn(4)) builder.undoneBy(`${id}-undo`, id, 'serviceTask', dice.pick([QUEUED, INLINE]));

    const merge = `${id}-merge`;
    builder.exclusive(merge);
    const events = caughtEvents(dice, `${id}-message`, isScope || type === 'callActivity' || type === 'userTask');
    if (type === 'transaction') events.push(['cancel', true]);
    for (const [event, interrupts] of events) {
      builder.boundary(this.nextId(), id, event, { cancelActivity: `${interrupts}`, ...markers(dice) }, effects(dice));
      if (this.depth >= 0 && dice.oneIn(2)) this.block();
      if (interrupts) builder.to(merge);
    }
    builder.from(merge);
  }

  branches(id: string, split: string, join: string, begin: (index: number) => void): void {
    const { dice, builder } = this;
    const chooses = split === 'exclusiveGateway' || split === 'inclusiveGateway';
    builder.element(split, id, { ...markers(dice), ...(chooses && { default: `${id}-else` }) }, effects(dice));
    builder.raw(tag(join, { id: `${id}-join`, ...markers(dice) }, effects(dice)));
    for (let index = 1 + dice.below(2); index >= 0; index--) {
      builder.from(id);
      begin(index);
      this.block();
      // A parallel join would wait for ever for a branch that ends.
      if (join !== 'parallelGateway' && index > 0 && dice.oneIn(5)) this.end();
      else builder.to(`${id}-join`);
    }
  }
}

const QUEUED = { 'camunda:type': 'external', 'camunda:topic': 'queued' };
const INLINE = { 'camunda:class': 'Inline' };

const ITEMS: [string, Attributes][] = [
  ['userTask', {}],
  ['userTask', {}],
  ['serviceTask', QUEUED],
  ['serviceTask', INLINE],
  ['task', {}],
];
const PHASES: [string, Attributes][] = [
  ['subProcess', {}],
  ['adHocSubProcess', {}],
];

const thrown = (dice: Dice): EventSpec =>
  dice.pick<EventSpec>([{ signal: dice.pick(SIGNALS) }, { escalation: dice.pick(CODES) }, { compensate: null }]);

function userTask(drawing: Drawing, id: string): void {
  const { dice } = drawing;
  const timer = tag('timerEventDefinition', {}, text('timeDuration', 'PT1H'));
  const listeners = ['create', 'assignment', 'update', 'timeout', 'complete', 'delete']
    .filter(() => dice.oneIn(8))
    .map((event) => taskListener(event, listenerWork(dice), event === 'timeout' ? timer : ''));
  drawing.activity(id, 'userTask', dice.oneIn(4) ? { 'caseline:expiry': 'PT2H' } : {}, listeners);
}

function callActivity(drawing: Drawing, id: string): void {
  const camunda7 = '<camunda:in variables="all"/><camunda:out sourceExpression="${fault()}" target="back"/>';
  const parts = drawing.dice.pick([camunda7, '<zeebe:calledElement processId="called"/>']);
  if (drawing.builder.id === 'called') drawing.activity(id, 'manualTask');
  else drawing.activity(id, 'callActivity', { calledElement: 'called' }, [parts]);
}

const CONNECTOR = '<camunda:connector><camunda:connectorId>http</camunda:connectorId></camunda:connector>';

const LEAVES: Block[] = [
  userTask,
  userTask,
  callActivity,
  (drawing, id) => drawing.activity(id, drawing.dice.pick(['serviceTask', 'sendTask']), QUEUED),
  (drawing, id) => drawing.activity(id, drawing.dice.pick(['serviceTask', 'businessRuleTask']), INLINE),
  (drawing, id) => drawing.activity(id, 'serviceTask', {}, [CONNECTOR]),
  (drawing, id) => drawing.activity(id, 'scriptTask', {}, ['<zeebe:script expression="=1" resultVariable="m"/>']),
  (drawing, id) => drawing.activity(id, drawing.dice.pick(['task', 'receiveTask'])),
  ({ builder, dice }, id) => builder.catchEvent(id, outsideEvent(dice, id), markers(dice), effects(dice)),
  ({ builder, dice }, id) => builder.catchEvent(id, { condition: '${n == 4}' }, markers(dice), effects(dice)),
  ({ builder, dice }, id) => builder.throwEvent(id, thrown(dice), markers(dice), effects(dice)),
  ({ builder }, id) => builder.link(id),
  ({ builder, dice }, id) => {
    const take = tag('extensionElements', {}, listener('take', listenerWork(dice)));
    builder.task(id).raw(tag('sequenceFlow', { sourceRef: id, targetRef: `${id}-next` }, take));
    builder.raw(tag('task', { id: `${id}-next` })).from(`${id}-next`);
  },
];

const choice =
  (gateway: string): Block =>
  (drawing, id) => {
    const { builder, dice } = drawing;
    drawing.branches(id, gateway, gateway, (index) =>
      index ? builder.when(condition(dice)) : builder.via(`${id}-else`),
    );
  };

const BRANCHES: Block[] = [
  (drawing) => {
    drawing.block();
    drawing.block();
  },
  (drawing, id) => drawing.activity(id, 'subProcess'),
  (drawing, id) => drawing.activity(id, 'transaction'),
  (drawing, id) => drawing.activity(id, 'adHocSubProcess'),
  (drawing, id) => drawing.activity(id, 'adHocSubProcess'),
  choice('exclusiveGateway'),
  choice('inclusiveGateway'),
  (drawing, id) => drawing.branches(id, 'parallelGateway', 'inclusiveGateway', () => {}),
  (drawing, id) => {
    // In a subprocess, a branch of a branch can end without starving the join.
    const { builder } = drawing;
    builder.parallel(id).raw(tag('parallelGateway', { id: `${id}-join`, ...markers(drawing.dice) }));
    for (const side of ['left', 'right']) {
      builder.from(id).subProcess(`${id}-${side}`, () => drawing.block());
      builder.to(`${id}-join`);
    }
  },
  (drawing, id) =>
    drawing.branches(id, 'eventBasedGateway', 'exclusiveGateway', (index) =>
      drawing.builder.catchEvent(`${id}-${index}`, outsideEvent(drawing.dice, `${id}-${index}`)),
    ),
  (drawing, id) => {
    const { builder } = drawing;
    builder.exclusive(id);
    drawing.block();
    builder
      .userTask(`${id}-check`, { default: `${id}-exit` })
      .when('${n == 0}')
      .to(id);
    builder.from(`${id}-check`).via(`${id}-exit`).task(`${id}-done`);
  },
  (drawing, id) => {
    const { builder, dice } = drawing;
    builder.subProcess(id, () => {
      drawing.block();
      builder.end(`${id}-error`, { error: 'A' }, markers(dice), effects(dice));
    });
    builder.exclusive(`${id}-merge`).boundary(`${id}-caught`, id, { error: 'A' }).to(`${id}-merge`);
  },
];
