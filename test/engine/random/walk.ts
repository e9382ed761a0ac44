import assert from 'node:assert/strict';
import { ONE_OFF_ID } from '../../../engine/elements/one-off-task.js';
import { BpmnError } from '../../../engine/handler-errors.js';
import { DEFAULT_LIMITS, type Model, type TaskResult } from '../../../engine/index.js';
import { isWatching } from '../../../engine/plan/watch.js';
import { findToken, isMove } from '../../../engine/state.js';
import { CONTEXT, catalogOf, TestCase } from '../test-case.js';
import { Dice } from './dice.js';
import { checkEndedPlan, checkPhases } from './plan-invariants.js';
import { CODES, SIGNALS } from './random-parts.js';

/** Faults are injected for this many steps. After that the case gets what it needs to end. */
const STORMY_STEPS = 40;
/** A model may start work faster than it ends it. Its case is cancelled. */
const MAX_STEPS = 300;
const MAX_TOKENS = 300;
const LIMITS = { ...DEFAULT_LIMITS, stepsPerTransaction: 300 };

/** Takes one case down a random path to its end, and checks that end. */
export function walk(models: Model[], seed: number, restoresState: boolean): TestCase {
  const subject = wander(models, seed, restoresState);
  checkVisits(subject);
  checkEndedPlan(subject);
  return subject;
}

/** Checks the case after each step. `interfere` is called at each wait, while no fault is injected. */
export function wander(
  models: Model[],
  seed: number,
  restoresState: boolean,
  interfere = (_: TestCase) => {},
): TestCase {
  const dice = new Dice(seed);
  let isStormy = true;
  /** Rolled anew for each step, so that a replay meets the faults that its rehearsal met. */
  let faultSeed = seed;
  let faults = new Dice(faultSeed);
  function fault(): boolean {
    if (!isStormy || faultSeed % 3 !== 0 || faults.oneIn(2)) return false;
    throw faults.oneIn(2) ? new Error('Injected') : new BpmnError(faults.pick(CODES));
  }
  /** The user tasks that people have started. */
  const held = new Set<number>();
  const functions = new Map([['fault', fault]]);
  const context = { ...CONTEXT, catalog: catalogOf(models), functions, limits: LIMITS, heldTasks: () => held };
  const subject = new TestCase(models[0] as Model, { n: dice.below(5), m: 0, items: [1, 2] }, context);
  subject.restoresState = restoresState;

  const data = () => (dice.oneIn(2) ? {} : { n: isStormy && dice.oneIn(10) ? 'word' : dice.below(5) });
  const result = (): TaskResult => ({
    variables: data(),
    ...(isStormy && dice.oneIn(5) && { error: { code: dice.pick(CODES) } }),
  });

  function serve(wait: TestCase['waits'][number]): void {
    const { tokenId } = wait;
    if (wait.type === 'Failed') subject.editDossier({ n: dice.below(5) });
    if (wait.type !== 'TaskCreated') subject.send({ type: 'Continue', tokenId });
    else if ('inline' in wait.spec) {
      const command = subject.rehearse(tokenId, result);
      faults = new Dice(faultSeed);
      if (isStormy && dice.oneIn(6)) subject.editDossier(data());
      subject.send(command);
    } else if (held.has(tokenId) && dice.oneIn(3)) {
      held.delete(tokenId);
      subject.send({ type: 'ReleaseTask', tokenId });
    } else if (isStormy && wait.spec.kind === 'user' && dice.oneIn(4)) held.add(tokenId);
    else if (wait.elementId === ONE_OFF_ID && dice.oneIn(3)) subject.send({ type: 'WithdrawTask', tokenId });
    else {
      const completion = { type: 'CompleteTask', tokenId, ...result() } as const;
      const escalation = { type: 'Escalate', tokenId, code: dice.pick(CODES), variables: data() } as const;
      const change = { type: 'ChangeTask', tokenId, changes: { assignee: `user${dice.below(2)}` } } as const;
      subject.send(dice.oneIn(4) ? dice.pick([escalation, change]) : completion);
    }
  }

  function trigger({ tokenId, trigger }: TestCase['subscriptions'][number]): void {
    if (trigger.kind === 'timer') subject.skipTo(trigger.dueAt);
    const outcome =
      trigger.kind === 'signal'
        ? subject.send({ type: 'Signal', name: dice.pick(SIGNALS), variables: data() })
        : subject.send({ type: 'Trigger', tokenId, variables: data() });
    assert.equal(outcome.kind, 'accepted');
  }

  function addTask(): void {
    const { elementId, visit } = dice.pick([...subject.plan.phases, { elementId: '', visit: null }]);
    const phase = visit === null ? undefined : { elementId, visit };
    subject.send({ type: 'AddTask', name: 'Ask', spec: { kind: 'user' }, isRequired: dice.oneIn(2), phase });
  }

  for (let steps = 0; subject.state.status === 'active'; steps++) {
    isStormy = false;
    interfere(subject);
    if (subject.state.status !== 'active') break;
    checkWaits(subject);
    checkPhases(subject);
    isStormy = steps < STORMY_STEPS;
    faultSeed = dice.below(1e9);
    faults = new Dice(faultSeed);
    const { waits } = subject;
    const events = subject.subscriptions.filter(({ attachedTo }) => isStormy || attachedTo === undefined);
    if (steps === MAX_STEPS || subject.state.process.tokens.length > MAX_TOKENS) subject.send({ type: 'Cancel' });
    else if (isStormy && dice.oneIn(25)) addTask();
    else if (events.length > 0 && dice.oneIn(waits.length > 0 ? 3 : 1) && !dice.oneIn(8)) trigger(dice.pick(events));
    else if (waits.length > 0 && !dice.oneIn(12)) serve(dice.pick(waits));
    // A condition may be waiting for a variable in a called process, which no dossier edit reaches.
    else subject.editDossier({ n: dice.below(5) });
  }
  return subject;
}

/** Analysts pair the beginning and the end of a visit by its number. Only a token that a join has absorbed has no end. */
function checkVisits({ events }: TestCase): void {
  const visits = new Map<number, { place: string; isOpen: boolean }>();
  for (const event of events) {
    if (!('visit' in event)) continue;
    const place = `${event.elementType} ${event.modelKey} ${event.elementId}`;
    const isOpen = event.type === 'ElementEntered';
    assert.deepEqual(visits.get(event.visit), isOpen ? undefined : { place, isOpen: true }, `${event.type} ${place}`);
    visits.set(event.visit, { place, isOpen });
  }
  for (const { place, isOpen } of visits.values()) if (isOpen) assert.match(place, /^(parallel|inclusive)Gateway/);
}

/** What the store knows from the events is what the tokens say, and nothing in the case waits for nothing. */
function checkWaits({ state, waits }: TestCase): void {
  const { tokens } = state.process;
  const known = waits.map((wait) => [wait.tokenId, wait.type === 'TaskCreated' && !('inline' in wait.spec)]);
  const actual = tokens.flatMap(({ id, phase }) => (phase === 'task' || isMove(phase) ? [[id, phase === 'task']] : []));
  assert.deepEqual(
    known.sort(([left], [right]) => Number(left) - Number(right)),
    actual,
  );
  for (const token of tokens) {
    const { id, phase, scopeId, elementKey } = token;
    assert(scopeId === undefined || findToken(tokens, scopeId), `"${elementKey}" has outlived its scope.`);
    if ((phase !== 'children' && phase !== 'event') || isWatching(tokens, token)) continue;
    const isAwaited = (child: typeof token) =>
      phase === 'event' ? !child.expected?.effect : !child.expected && child.phase !== 'join';
    const waitsFor = tokens.filter((child) => child.scopeId === id && isAwaited(child));
    assert(waitsFor.length > 0, `"${elementKey}" has nothing to wait for.`);
  }
}
