import type { Failure } from '../contract.js';
import type { FlowNode } from '../model/model.js';
import { EXIT_PART } from '../model/read-phase.js';
import { attribute, isTrue } from '../model/xml.js';
import { openPhase } from '../plan/watch.js';
import type { Run } from '../run/run.js';
import type { Token } from '../state.js';
import { type BpmnBehaviour, OUTSIDE_EVENTS } from './behaviour.js';

/** A scope. It ends when no token is left inside it, whether or not they reached an end event. */
const scope = <Type extends string>(type: Type): BpmnBehaviour<FlowNode<Type>> => ({
  reads: ['@triggeredByEvent', '@method', EXIT_PART],
  read: (node, xml) => ({ ...node, type, starts: [], isEventSubprocess: isTrue(attribute(xml, 'triggeredByEvent')) }),
  hears: () => [...OUTSIDE_EVENTS, 'escalation', ...(type === 'transaction' ? (['cancel'] as const) : [])],

  check({ id, starts = [], isEventSubprocess }, { findings }) {
    if (starts.length === 0 || (starts.length > 1 && !isEventSubprocess)) findings.error(id, notOneStart(id));
  },

  enter({ starts, asPhase }, token, run) {
    if (asPhase?.exit?.holds(run.environmentOf(token))) return run.proceed(token, 'completing');
    beginAt(token.startId ?? starts?.[0]?.id ?? '', token, run);
    if (asPhase) openPhase(run, token);
  },
});

export const subProcess = scope('subProcess');
export const transaction = scope('transaction');

export function beginAt(startId: string, scope: Token, run: Run): void {
  run.wait(scope, 'children');
  run.start([run.tokens.create(startId, scope, scope.payload && { variables: scope.payload })]);
}

const notOneStart = (id: string): Failure => ({
  code: 'NO_START_EVENT',
  message: `Subprocess "${id}" does not have exactly one start event.`,
  fix: 'Give it one, and connect that to its first element.',
});
