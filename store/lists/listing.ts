import type { Link } from '../../engine/index.js';
import type { LinkRecord, OpenTaskRecord } from '../../schemas/records.generated.js';
import type { Standing } from '../events/case-events.js';
import type { ListedCase, TaskDocument } from '../shapes/lists.js';
import { sortKeyOf } from './sort-keys.js';
import { type Fact, labelTermOf, termOf, wordsIn } from './terms.js';

/** How far a case had come. A later epoch counts for more than any sequence number. */
export interface Stamp {
  id: string;
  epoch: number;
  sequence: number;
}

export const isLater = (one: Omit<Stamp, 'id'>, other: Omit<Stamp, 'id'>): boolean =>
  one.epoch === other.epoch ? one.sequence > other.sequence : one.epoch > other.epoch;

interface Entry<Document> {
  document: Document;
  terms: string[];
  sortKeys: Record<string, string>;
}

/** All that the lists hold of one case. An erased one has only its stamp. */
export interface Listing extends Stamp, Partial<Entry<ListedCase>> {
  tasks: Entry<TaskDocument>[];
}

/** The projector has it from an event and a rebuild from the case, so both write the same. */
export function listingOf(standing: Standing): Listing {
  const stamp = { id: standing.caseId, epoch: standing.epoch, sequence: standing.sequence };
  if (standing.erased) return { ...stamp, tasks: [] };
  const tasks = standing.openTasks?.filter(({ kind }) => kind === 'user') ?? [];
  return { ...stamp, ...caseEntryOf(standing), tasks: tasks.map((task) => taskEntryOf(stamp.id, task)) };
}

function caseEntryOf(standing: Standing): Entry<ListedCase> {
  const { caseType: type, status, archived, businessKey, title, labels, people, links } = standing;
  const labelled = Object.entries(labels);
  return {
    document: {
      id: standing.caseId,
      type,
      version: standing.modelVersion,
      status: status as ListedCase['status'],
      archived,
      businessKey,
      metadata: { title: title ?? undefined, labels, people, ...(links.length > 0 && { links: links.map(linkOf) }) },
      createdAt: timeOf(standing.startedAt),
      updatedAt: timeOf(standing.at),
    },
    terms: [
      ...wordsIn([title, businessKey, ...Object.values(labels)]),
      ...termsOf({ type, status, archived, businessKey }),
      ...termsOf({ person: Object.values(people).flat(), linkedTo: links.flatMap(({ caseId }) => caseId ?? []) }),
      ...Object.entries(people).flatMap(([part, users]) => users.map((user) => termOf(`people.${part}`, user))),
      ...labelled.map(([name, value]) => labelTermOf(name, value)),
    ],
    sortKeys: sortKeysOf([
      ['title', title],
      ['businessKey', businessKey],
      ...labelled.map(([name, value]) => [`label.${name}`, value] as const),
    ]),
  };
}

function taskEntryOf(caseId: string, task: OpenTaskRecord): Entry<TaskDocument> {
  const { id, elementId, name, assignee, owner, holder, candidateUsers, candidateGroups, priority } = task;
  return {
    document: {
      ...{ id, caseId, elementId, name, assignee, owner, holder, candidateUsers, candidateGroups, priority },
      status: holder === null ? 'open' : 'started',
      dueAt: task.dueAt === null ? null : timeOf(task.dueAt),
      followUpAt: task.followUpAt === null ? null : timeOf(task.followUpAt),
      createdAt: timeOf(task.createdAt),
    },
    terms: [
      ...wordsIn([name]),
      ...termsOf({ elementId, assignee, unassigned: assignee === null, owner, holder, started: holder !== null }),
      ...termsOf({ candidateUser: candidateUsers, candidateGroup: candidateGroups }),
      ...termsOf(audienceOf(task)),
    ],
    sortKeys: sortKeysOf([['name', name]]),
  };
}

type Facts = Partial<Record<Fact, string | string[] | boolean | null>>;

/** Who may work on it, by the rule of `workableBy`. */
function audienceOf({ assignee, candidateUsers, candidateGroups }: OpenTaskRecord): Facts {
  if (assignee !== null) return { forUser: assignee };
  const forAnyone = candidateUsers.length + candidateGroups.length === 0;
  return { forUser: candidateUsers, forGroup: candidateGroups, forAnyone };
}

const termsOf = (facts: Facts): string[] =>
  Object.entries(facts).flatMap(([fact, value]) => {
    if (typeof value === 'boolean') return value ? [termOf(fact as Fact)] : [];
    return [value ?? []].flat().map((each) => termOf(fact as Fact, each));
  });

const sortKeysOf = (values: (readonly [string, string | null])[]): Record<string, string> =>
  Object.fromEntries(values.flatMap(([name, value]) => (value === null ? [] : [[name, sortKeyOf(value)]])));

const linkOf = (link: LinkRecord): Link =>
  Object.fromEntries(Object.entries(link).filter(([, value]) => value !== null)) as Link;

const timeOf = (ms: number): string => new Date(ms).toISOString();
