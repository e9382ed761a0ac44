import type { Failure } from '../contract.js';
import { StretchFailed } from '../failure.js';
import type { FlowNode } from '../model/model.js';
import { conditionHolds } from '../run/subscriptions.js';
import type { BpmnBehaviour } from './behaviour.js';
import type { StartEvent } from './start-event.js';
import { beginAt } from './subprocess.js';

/** The case's own process, or one that is called. */
export const process: BpmnBehaviour<FlowNode<'process'>> = {
  reads: [
    ...['@isExecutable', '@camunda:jobPriority', '@camunda:taskPriority'],
    ...['@caseline:pool', '@caseline:lock', '@caseline:timeZone', '@caseline:dossierSchema', 'caseline:metadata'],
  ],
  read: (node) => ({ ...node, type: 'process', starts: [], isHidden: true }),

  check({ id, starts = [] }, { findings }) {
    if (starts.length === 0) findings.error(id, noStartEvent(id));
  },

  enter({ id, starts = [] }, token, run) {
    const holds = ({ event }: StartEvent) => event.kind === 'conditional' && conditionHolds(run, token, event);
    const startId = token.startId ?? (defaultStart(starts) ?? starts.find(holds))?.id;
    if (startId === undefined) throw new StretchFailed(noWayToStart(id));
    beginAt(startId, token, run);
  },
};

/** Where a process begins that is started by its id, as in Camunda 7. */
export const defaultStart = (starts: readonly StartEvent[]): StartEvent | undefined =>
  starts.find(({ event }) => event.kind === 'none') ??
  starts.find(({ event }) => event.kind === 'timer') ??
  (starts.length === 1 ? starts[0] : undefined);

const noStartEvent = (id: string): Failure => ({
  code: 'NO_START_EVENT',
  message: `Process "${id}" has no start event.`,
  fix: 'Add a start event, and connect it to the first element.',
});

const noWayToStart = (id: string): Failure => ({
  code: 'NO_START_EVENT',
  message: `Process "${id}" has several start events, and each needs a trigger that has not occurred.`,
  fix: 'Correct the dossier so that a start condition holds, and retry. For future cases, add a start event with no trigger.',
});
