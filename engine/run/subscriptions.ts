import type { Named, Trigger } from '../contract.js';
import type { Element } from '../elements/index.js';
import type { Variables } from '../json.js';
import type { Catcher, ConditionalEvent, EventDefinition, FlowNode, NamedEvent } from '../model/model.js';
import type { Expected, Token } from '../state.js';
import { nextTimer, type Timer } from '../time/schedule.js';
import { discard } from './cancel.js';
import type { TokenEnvironment } from './environment.js';
import type { Run } from './run.js';

/** A token listens for the events at its boundary, and those of its event subprocesses, for as long as it lives. */
export function listen(run: Run, owner: Token, { catchers }: Pick<FlowNode, 'catchers'>): void {
  const subscriptions = catchers.flatMap((catcher) => subscribe(run, owner, catcher, effectOf(catcher)) ?? []);
  checkAtOnce(run, subscriptions);
}

/** The token waits until one of these elements' events occurs. */
export function waitFor(run: Run, owner: Token, catchers: readonly Catcher[]): void {
  run.wait(owner, 'event');
  checkAtOnce(
    run,
    catchers.flatMap((catcher) => subscribe(run, owner, catcher) ?? []),
  );
}

export const expectTimer = ({ dueAt, cycle }: Timer): Expected => ({
  trigger: { kind: 'timer', dueAt },
  ...(cycle && { cycle }),
});

export const subscriptionsTo = (run: Run, named: Named): Token[] =>
  run.tokens.all.filter(({ phase, expected }) => phase === 'subscribed' && awaits(expected?.trigger, named));

/** One without a key is matched by its name alone. */
export const awaits = (trigger: Trigger | undefined, { kind, name, key }: Named): boolean =>
  trigger?.kind === kind && trigger.name === name && (key === undefined || trigger.key === key);

/** The event has occurred. Returns a token that carries its data, and will take it once it is set moving. */
export function fire(run: Run, subscription: Token, variables: Variables = {}): Token {
  const { id, elementKey, scopeId, expected: { trigger, effect, cycle } = {} } = subscription;
  const owner = run.tokens.get(scopeId);
  const firing = run.tokens.create(elementKey, owner, {
    phase: 'firing',
    variables,
    expected: effect ? { effect } : {},
  });
  const goesOn = effect === 'accompanies';
  if (trigger?.kind === 'timer' || (trigger && !goesOn)) run.tokens.remove(id);
  // Each period has a token of its own, so a repeated command cannot fire the next one.
  const next = goesOn && cycle && nextTimer(cycle, run.context.now);
  if (next) run.tokens.create(elementKey, owner, { phase: 'subscribed', expected: { ...expectTimer(next), effect } });
  return firing;
}

/** The move of a token that is `firing`. */
export function takeEvent(run: Run, firing: Token, element: Element): void {
  run.tokens.remove(firing.id);
  const owner = run.tokens.get(firing.scopeId);
  if ('event' in element && element.event.kind === 'conditional' && !conditionHolds(run, owner, element.event)) return;
  deliver(run, owner, element, firing.variables ?? {});
}

export const conditionHolds = (run: Run, owner: Token, { condition }: ConditionalEvent): boolean =>
  condition(run.environmentOf(owner));

/** Stores an event's data, and lets the element that catches it act on the token that listened. */
export function deliver(run: Run, owner: Token, element: Element, data: Variables): void {
  if (!element.keepsResultLocal) run.data.assign(owner, data);
  run.behaviourOf(element).triggered?.(element, owner, run, element.keepsResultLocal ? { variables: data } : {});
}

/** What the token waited for has come. No event from outside can interrupt it now, but its own result still may. */
export function endWait(run: Run, token: Token): void {
  const isOwnCondition = ({ phase, expected }: Token) =>
    phase === 'subscribed' && !expected?.trigger && expected?.effect;
  discard(
    run,
    run.tokens.childrenOf(token).filter((child) => !isOwnCondition(child)),
  );
}

/** A message always has a key, so that the answer to one finds its way back even to a case without a business key. */
export function keyOf({ kind, key }: NamedEvent, environment: TokenEnvironment): string | undefined {
  const { businessKey, caseId } = environment.run.context;
  return key?.(environment) ?? environment.site.businessKey ?? businessKey ?? (kind === 'message' ? caseId : undefined);
}

export const effectOf = ({ interrupts }: Catcher): Expected['effect'] => (interrupts ? 'interrupts' : 'accompanies');

function subscribe(run: Run, owner: Token, { key, event }: Catcher, effect?: Expected['effect']): Token | undefined {
  const expected = expectationOf(run, owner, event);
  if (!expected) return undefined;
  return run.tokens.create(key, owner, { phase: 'subscribed', expected: effect ? { ...expected, effect } : expected });
}

/** What is thrown inside the case needs no subscription: the thrower looks for its catcher. */
function expectationOf(run: Run, owner: Token, event: EventDefinition): Expected | undefined {
  switch (event.kind) {
    case 'timer':
      return expectTimer(event.timer(run.environmentOf(owner)));
    case 'message':
    case 'signal': {
      const environment = run.environmentOf(owner);
      const key = keyOf(event, environment);
      return { trigger: { kind: event.kind, name: event.name(environment), ...(key !== undefined && { key }) } };
    }
    case 'conditional':
      return {};
    default:
      return undefined;
  }
}

/** A condition may hold from the start. */
function checkAtOnce(run: Run, subscriptions: Token[]): void {
  run.start(subscriptions.filter(({ expected }) => !expected?.trigger).map((each) => fire(run, each)));
}
