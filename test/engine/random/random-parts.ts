import {
  ASYNC_AFTER,
  ASYNC_BEFORE,
  type Attributes,
  type EventSpec,
  extensions,
  inputOutput,
  ioMapping,
  listener,
  multiInstance,
  NOT_EXCLUSIVE,
  rules,
  tag,
  text,
} from '../model-builder.js';
import type { Dice } from './dice.js';

export const SIGNALS = ['red', 'green'];
export const CODES = ['A', 'B'];

/** `fault()` is the project function through which a walk makes any expression fail, or throw a BPMN error. */
export const condition = (dice: Dice): string => dice.pick(['${n < 2}', '${n % 2 == 0}', '${fault() || n > 0}']);

export function markers(dice: Dice): Attributes {
  if (!dice.oneIn(4)) return {};
  const sides = dice.pick<Attributes>([ASYNC_BEFORE, ASYNC_AFTER, { ...ASYNC_BEFORE, ...ASYNC_AFTER }]);
  return { ...sides, ...(dice.oneIn(2) && NOT_EXCLUSIVE) };
}

export const listenerWork = (dice: Dice): Attributes =>
  dice.pick<Attributes>([
    { class: 'Listener' },
    { expression: '${fault()}' },
    { expression: "${execution.setVariable('m', n)}" },
  ]);

/** Listeners and mappings in both dialects. */
export function effects(dice: Dice, ...others: string[]): string {
  const parts = [
    listener('start', listenerWork(dice)),
    listener('end', listenerWork(dice)),
    inputOutput({ local: '${fault()}' }, { m: '${n}' }),
    ioMapping({ local: 'fixed' }, { mapped: 'fixed' }),
    `<zeebe:executionListeners>${tag('zeebe:executionListener', { eventType: dice.pick(['start', 'end']), type: 'job' })}</zeebe:executionListeners>`,
  ];
  return extensions(...parts.filter(() => dice.oneIn(9)), ...others);
}

export function loop(dice: Dice): string {
  const completion = dice.oneIn(3) ? text('completionCondition', condition(dice)) : '';
  const zeebe = { inputCollection: 'items', inputElement: 'item', outputCollection: 'all', outputElement: 'out' };
  const size = dice.oneIn(3)
    ? extensions(tag('zeebe:loopCharacteristics', zeebe))
    : text('loopCardinality', '${n % 3}');
  return multiInstance({ isSequential: `${dice.oneIn(2)}`, ...markers(dice) }, size, completion);
}

/** Each has a condition, without which a file that also has Camunda 8's extensions would be refused. */
export const itemRules = (dice: Dice): Attributes =>
  rules({
    [dice.pick(['precondition', 'precondition', 'entryCondition'])]: dice.oneIn(3) ? 'true' : condition(dice),
    ...(dice.oneIn(3) && { required: dice.oneIn(2) ? 'true' : condition(dice) }),
    ...(dice.oneIn(4) && { repeatable: 'true' }),
  });

export const exitRule = (dice: Dice): Attributes =>
  rules({ exitCondition: dice.pick(['true', '${n == 4}', condition(dice)]) });

/** The attributes of an ad-hoc subprocess, and its completion condition. */
export function adHocRules(dice: Dice): [Attributes, string] {
  const settings = {
    ...(dice.oneIn(4) && { ordering: 'Sequential' }),
    ...(dice.oneIn(4) && { cancelRemainingInstances: 'false' }),
  };
  if (dice.oneIn(2)) return [{ ...settings, ...exitRule(dice) }, ''];
  return [settings, dice.oneIn(2) ? text('completionCondition', condition(dice)) : ''];
}

export const outsideEvent = (dice: Dice, id: string): EventSpec =>
  dice.pick<EventSpec>([{ duration: `PT${1 + dice.below(3)}H` }, { message: id }, { signal: dice.pick(SIGNALS) }]);

/** A few events for one activity or scope, no two of a kind, each with whether it interrupts. */
export function caughtEvents(dice: Dice, id: string, canEscalate: boolean): [EventSpec, boolean][] {
  const events: [EventSpec, boolean][] = [
    [outsideEvent(dice, id), dice.oneIn(2)],
    [{ cycle: 'R2/PT50M' }, false],
    [{ condition: dice.pick(['${n == 3}', '${m == 1}', '${fault() || n == 2}']) }, dice.oneIn(2)],
    [{ error: dice.pick([...CODES, null]) }, true],
  ];
  if (canEscalate) events.push([{ escalation: dice.pick([...CODES, null]) }, dice.oneIn(2)]);
  return events.filter(() => dice.oneIn(7));
}
