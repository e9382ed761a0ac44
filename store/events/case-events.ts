import type { CaseEventRecord, OpenTaskRecord, StepRecord } from '../../schemas/records.generated.js';
import { type Entry, processOf } from '../cases/history.js';
import { keyOf } from '../models/keys.js';
import type { Models } from '../models/models.js';
import type { Outgoing } from '../outbox.js';
import type { Store } from '../store.js';
import { needsWork, type TaskRow } from '../tasks/task-rows.js';

/** A little under what the outbox takes. */
const largestEventBytes = 890 * 1024;
const longestName = 255;
/** So that the steps of an entry fit, however large a table is. */
const mostRules = 200;

/** The record for one entry. Its steps always fit. If its open tasks do not, it keeps the oldest. */
export function caseEventOf(
  { models, codec, topology: { caseEvents } }: Store,
  entry: Entry,
  { epoch, republished }: Pick<CaseEventRecord, 'epoch' | 'republished'>,
): Outgoing {
  const steps = stepRecordsOf(models, entry);
  const event: CaseEventRecord = { ...standingOf(entry, epoch), republished, steps, openTasksLeftOut: 0 };
  let payload = codec.encode(caseEvents, event);
  while (payload.length > largestEventBytes && event.openTasks?.length) {
    event.openTasksLeftOut += event.openTasks.splice(event.openTasks.length >> 1).length;
    payload = codec.encode(caseEvents, event);
  }
  return { topic: caseEvents.name, key: event.caseId, payload };
}

/** What an event says of its case, as against what has happened to it. */
export type Standing = Omit<CaseEventRecord, 'republished' | 'steps' | 'openTasksLeftOut'>;

export function standingOf({ row, sequence, at, status, tasks }: Omit<Entry, 'steps'>, epoch: number): Standing {
  return {
    caseId: row.id,
    epoch,
    sequence,
    at: at.getTime(),
    caseType: row.type,
    modelVersion: row.version,
    status,
    archived: row.archivedAt !== null,
    erased: row.erasedAt !== null,
    businessKey: row.businessKey,
    startedAt: row.createdAt.getTime(),
    title: row.metadata.title ?? null,
    labels: row.metadata.labels ?? {},
    people: row.metadata.people ?? {},
    links: row.metadata.links?.map((link) => ({ caseId: null, url: null, title: null, ...link })) ?? [],
    openTasks: tasks?.filter(needsWork).map(openTaskOf) ?? null,
  };
}

/** Each step with all that the history leaves out, so that it can stand alone as a row in a table. */
export function stepRecordsOf(models: Models, { row, at, steps }: Entry): StepRecord[] {
  return steps.map((step) => {
    const process = processOf(row, step);
    const element = step.elementId ? models.elementOf(keyOf(process), step.elementId) : undefined;
    return {
      type: step.type,
      at: step.at ?? at.getTime(),
      actor: step.actor,
      processId: process.type,
      processVersion: process.version,
      elementId: step.elementId ?? null,
      elementType: step.elementType ?? element?.type ?? null,
      elementName: element?.name?.slice(0, longestName) ?? null,
      visit: step.visit ?? null,
      taskId: step.taskId ?? null,
      incidentId: step.incidentId ?? null,
      commandId: step.commandId ?? null,
      assignee: step.assignee ?? null,
      code: step.code ?? null,
      startedAt: step.startedAt ?? null,
      workedMs: step.workedMs ?? null,
      workedBy: step.workedBy ?? null,
      decisionId: step.decisionId ?? null,
      decisionVersion: step.decisionVersion ?? null,
      matchedRules: step.matchedRules?.slice(0, mostRules) ?? null,
      matchedRuleCount: step.matchedRules?.length ?? null,
    };
  });
}

function openTaskOf(task: TaskRow): OpenTaskRecord {
  const { id, elementId, name, spec, createdAt, assignee, dueAt, followUpAt } = task;
  const offer = spec.kind === 'user' ? spec : undefined;
  return {
    id,
    elementId,
    name,
    kind: spec.kind,
    createdAt: createdAt.getTime(),
    assignee,
    candidateUsers: offer?.candidateUsers ?? [],
    candidateGroups: offer?.candidateGroups ?? [],
    priority: offer?.priority ?? null,
    dueAt: dueAt?.getTime() ?? null,
    followUpAt: followUpAt?.getTime() ?? null,
    holder: offer && task.status === 'started' ? task.holder : null,
    owner: task.owner,
  };
}
