import type { Failure } from '../contract.js';
import type { FlowNode } from '../model/model.js';
import { EXIT_PART } from '../model/read-phase.js';
import { ZEEBE_AD_HOC_PARTS } from '../model/read-zeebe-ad-hoc.js';
import { openPhase } from '../plan/watch.js';
import { type BpmnBehaviour, OUTSIDE_EVENTS } from './behaviour.js';

/** A scope with no start event. Its reviews start and withdraw what is in it, and close it. */
export const adHocSubProcess: BpmnBehaviour<FlowNode<'adHocSubProcess'>> = {
  reads: [EXIT_PART, 'completionCondition', '@ordering', '@cancelRemainingInstances', ...ZEEBE_AD_HOC_PARTS],
  read: (node) => ({ ...node, type: 'adHocSubProcess', starts: [] }),
  hears: () => [...OUTSIDE_EVENTS, 'escalation'],

  check({ id, starts = [], asPhase, catchers, parent }, { findings }) {
    for (const start of starts) findings.error(start.id, hasStartEvent(id));
    const endless = asPhase?.items.find(
      ({ asItem }) => asItem.repeats === 'atOnce' && !asItem.precondition && !asItem.entryCondition,
    );
    const canBeEnded = asPhase?.exit || parent?.type !== 'process' || catchers.some(({ interrupts }) => interrupts);
    if (endless && !canBeEnded) findings.warn(id, neverCloses(id, endless.id));
  },

  enter({ asPhase }, token, run) {
    const selected = asPhase?.selection?.ids(run.environmentOf(token));
    run.wait(token, 'children');
    openPhase(run, token, selected);
  },
};

const hasStartEvent = (id: string): Failure => ({
  code: 'INVALID_AD_HOC',
  message: `Ad-hoc subprocess "${id}" has a start event, which it cannot have.`,
  fix: 'Remove the event. The elements that no flow leads to start by their own conditions.',
});

const neverCloses = (id: string, itemId: string): Failure => ({
  code: 'PHASE_NEVER_CLOSES',
  message: `"${id}" has no exit condition and "${itemId}" is always open again, so it never closes by itself.`,
  fix: 'Give it a caseline:exitCondition. With "true", it closes once its required tasks are done.',
});
