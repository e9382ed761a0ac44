import { takeAllThatHold } from '../elements/flows.js';
import type { Element } from '../elements/index.js';
import { isBpmnError } from '../handler-errors.js';
import { noteDone } from '../plan/record.js';
import { review } from '../plan/review.js';
import { isWatching, notePathEnded } from '../plan/watch.js';
import type { Move, Token } from '../state.js';
import { discard } from './cancel.js';
import { recordCompletion } from './compensation.js';
import type { Run } from './run.js';
import { listen, takeEvent } from './subscriptions.js';
import { throwFrom } from './throwing.js';
import { thrownError } from './thrown.js';

/** Takes a token through one phase of its element. What all elements do alike on the way in and out happens here. */
export function move(run: Run, token: Token): void {
  try {
    moves[token.phase as Move](run, token, run.elementOf(token));
  } catch (error) {
    if (!isBpmnError(error)) throw error;
    run.data.assign(token, error.variables);
    throwFrom(run, token, thrownError(error));
  }
}

const moves: Record<Move, (run: Run, token: Token, element: Element) => void> = {
  entering(run, token, element) {
    run.report('ElementEntered', token, element);
    if (element.inputs.length + element.catchers.length + element.onStart.length === 0) {
      moves.working(run, run.tokens.setPhase(token.id, 'working'), element);
      return;
    }
    // The work is a move of its own, so that a condition that holds by now can interrupt it first.
    run.proceed(token, 'working');
    prepare(run, token, element);
    for (const listener of element.onStart) listener(run.environmentOf(token));
  },

  working: (run, token, element) => run.behaviourOf(element).enter(element, token, run),

  completing(run, token, element) {
    run.behaviourOf(element).checkResult?.(element, token, run);
    const completed = complete(run, token, element);
    if (element.after) run.stopAtSavePoint(run.tokens.renew(completed), 'leaving', element.after);
    else moves.leaving(run, completed, element);
  },

  leaving(run, token, element) {
    const environment = run.environmentOf(token);
    if (element.endsWith) return throwFrom(run, token, element.endsWith(environment));
    const chooseFlows = run.behaviourOf(element).chooseFlows ?? takeAllThatHold;
    const flows = element.outgoing.length > 0 ? chooseFlows(element, environment) : [];
    run.remove(token);
    const scope = run.tokens.find(token.scopeId);
    if (!scope) run.endCase('completed');
    else if (flows.length === 0) tellScope(run, scope, token);
    else {
      const next = flows.map(({ id, target, onTake }) => {
        const taken = run.tokens.create(target.key, scope, target.incoming.length > 1 ? { flowId: id } : undefined);
        for (const listener of onTake) listener(environment);
        return taken;
      });
      run.start(next);
    }
  },

  firing: takeEvent,

  throwing(run, { id, scopeId, thrown }) {
    run.tokens.remove(id);
    if (thrown) throwFrom(run, run.tokens.get(scopeId), thrown);
  },

  repeating: (run, token, element) => run.behaviourOf(element).repeat?.(element, token, run),

  reviewing: review,
};

/** Gives a visit its inputs, in a scope of their own, and subscribes it to the events that may happen to it. */
export function prepare(run: Run, token: Token, element: Element): void {
  if (element.inputs.length > 0) run.data.assignLocal(token.id, {});
  for (const input of element.inputs) input(run.environmentOf(token));
  listen(run, token, element);
}

/** Ends the visit as completed, and returns the token, which has yet to leave. */
export function complete(run: Run, token: Token, element: Element): Token {
  const isListening = element.catchers.length > 0 || token.phase === 'event';
  if (isListening) discard(run, run.tokens.childrenOf(token));
  let completed = run.tokens.setPhase(token.id, 'leaving');
  if (element.onComplete.length > 0) {
    const environment = run.environmentOf(completed);
    try {
      for (const effect of element.onComplete) effect(environment);
    } catch (error) {
      // The token is leaving, so whatever catches this will not end its visit.
      if (isBpmnError(error)) run.report('ElementCancelled', token, element);
      throw error;
    }
    completed = run.tokens.get(token.id);
  }
  run.report('ElementCompleted', token, element);
  if (element.compensation) recordCompletion(run, completed, element.compensation);
  if (element.asItem || element.asPhase || token.oneOff) noteDone(run, token);
  return completed;
}

function tellScope(run: Run, scope: Token, ended: Token): void {
  const element = run.elementOf(scope);
  const { pathEnded } = run.behaviourOf(element);
  if (pathEnded) pathEnded(element, scope, run, ended);
  else if (isWatching(run.tokens.all, scope)) notePathEnded(run, scope);
  else if (scope.phase === 'children' && !run.tokens.hasPathsIn(scope)) run.proceed(scope, 'completing');
}
