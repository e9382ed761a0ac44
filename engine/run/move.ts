import { takeAllThatHold } from '../elements/flows.js';
import { behaviourOf, type Element } from '../elements/index.js';
import type { Token } from '../state.js';
import type { Run } from './run.js';

/** Takes a token through one phase of its element. What all elements do alike on the way in and out happens here. */
export function move(run: Run, token: Token): void {
  const element = run.elementOf(token);
  if (token.phase === 'entering') enter(run, token, element);
  else if (token.phase === 'completing') complete(run, token, element);
  else leave(run, token, element);
}

function enter(run: Run, token: Token, element: Element): void {
  run.emit({ type: 'ElementEntered', elementId: element.id, elementType: element.type });
  behaviourOf(element).enter(element, token, run);
}

function complete(run: Run, token: Token, element: Element): void {
  run.emit({ type: 'ElementCompleted', elementId: element.id, elementType: element.type });
  if (element.after) run.stopAtSavePoint(run.renew(token), 'leaving', element.after);
  else leave(run, token, element);
}

function leave(run: Run, token: Token, element: Element): void {
  const chooseFlows = behaviourOf(element).chooseFlows ?? takeAllThatHold;
  const flows = element.outgoing.length > 0 ? chooseFlows(element, run.environmentOf(token)) : [];
  run.leave(token, flows);
  if (flows.length === 0) tellScope(run, token);
}

function tellScope(run: Run, ended: Token): void {
  const scope = run.tokens.find(ended.scopeId);
  if (!scope) return;
  const element = run.elementOf(scope);
  behaviourOf(element).pathEnded?.(element, scope, run);
}
