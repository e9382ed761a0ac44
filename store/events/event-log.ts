import type { StepRecord } from '../../schemas/records.generated.js';
import type { Entry } from '../cases/history.js';
import type { Store } from '../store.js';
import { stepRecordsOf } from './case-events.js';
import { type HistoryFilter, readEntries, selectCases, type Unread } from './history-pages.js';

// The history as process mining wants it, with the names and the lifecycle of the XES standard.

export const logColumns = [
  'case:concept:name',
  'concept:name',
  'lifecycle:transition',
  'time:timestamp',
  'org:resource',
  'concept:instance',
  'elementId',
  'elementType',
  'processId',
  'processVersion',
  'case:type',
  'case:businessKey',
] as const;
export type LogRow = Record<(typeof logColumns)[number], string | number | null>;

export interface LogFilter extends HistoryFilter {
  elements: 'tasks' | 'all';
  lifecycle: 'complete' | 'all';
}

interface Transition {
  name: 'schedule' | 'start' | 'suspend' | 'resume' | 'complete' | 'ate_abort';
  at: number;
  by: string;
}

/** For each visit under way in one case: the step that entered it or, if it has a task, whether work on that has begun. */
type Visits = Map<number, StepRecord | 'scheduled' | 'begun'>;

export async function* readEventLog({ db, models }: Store, filter: LogFilter): AsyncGenerator<LogRow[]> {
  const visits: Visits = new Map();
  const isWanted = ({ elementType }: StepRecord) => filter.elements === 'all' || /task$/i.test(elementType ?? '');

  function rowsOf(entry: Entry): LogRow[] {
    if (entry.sequence === 1) visits.clear();
    return stepRecordsOf(models, entry)
      .filter(isWanted)
      .flatMap((step) =>
        transitionsOf(step, visits)
          .filter(({ name }) => filter.lifecycle === 'all' || name === filter.lifecycle)
          .map((transition) => rowOf(entry, step, transition)),
      );
  }

  for await (const cases of selectCases(db, filter)) {
    for (let unread: Unread | undefined = cases; unread; ) {
      const { entries, rest } = await readEntries(db, models, unread);
      yield entries.flatMap(rowsOf);
      unread = rest;
    }
  }
}

/** Work is told of when it ends: only then is it known that an element had no task, or when a worker took its task. */
function transitionsOf(step: StepRecord, visits: Visits): Transition[] {
  const { type, visit, at, actor, startedAt, workedMs, workedBy } = step;
  if (visit === null) return [];
  const before = visits.get(visit);
  if (type === 'ElementEntered') visits.set(visit, step);
  if (type === 'TaskCreated') {
    visits.set(visit, 'scheduled');
    return [{ name: 'schedule', at, by: actor }];
  }
  if (type === 'ElementCompleted' || type === 'ElementCancelled') {
    visits.delete(visit);
    const end: Transition = { name: type === 'ElementCompleted' ? 'complete' : 'ate_abort', at, by: actor };
    return typeof before === 'object' ? [{ name: 'start', at: before.at, by: before.actor }, end] : [end];
  }
  if (startedAt === null) return [];
  visits.set(visit, 'begun');
  const by = workedBy ?? actor;
  const start: Transition = { name: before === 'begun' ? 'resume' : 'start', at: startedAt, by };
  const staysOpen = type === 'TaskFailed' || type === 'TaskReleased' || type === 'TaskReopened';
  return staysOpen ? [start, { name: 'suspend', at: startedAt + (workedMs ?? 0), by }] : [start];
}

const rowOf = ({ row }: Entry, step: StepRecord, { name, at, by }: Transition): LogRow => ({
  'case:concept:name': row.id,
  'concept:name': step.elementName?.replace(/\s+/g, ' ').trim() || step.elementId,
  'lifecycle:transition': name,
  'time:timestamp': new Date(at).toISOString(),
  'org:resource': by,
  'concept:instance': step.visit,
  elementId: step.elementId,
  elementType: step.elementType,
  processId: step.processId,
  processVersion: step.processVersion,
  'case:type': row.type,
  'case:businessKey': row.businessKey,
});
