import { isDeepStrictEqual } from 'node:util';
import { type Link, linkKey, type Metadata, tidied } from '../../engine/index.js';
import { caseIsGone } from '../archiving/refusals.js';
import type { StepType } from '../cases/history.js';
import { onLockedCase, type Request } from '../requests.js';
import { checkLimits, checkNotDerived } from './given.js';

/** Says what is to change, and not what is to be there, so that two callers never undo each other. */
export interface Change {
  step: StepType;
  /** What the caller has named, to add or to remove. */
  named: Metadata[];
  changedParts(metadata: Metadata): Metadata;
}

/** No task works on metadata, so this passes the lock and pauses, and a case that has ended can still be changed. */
export function changeMetadata(actor: string, caseId: string, change: Change): Request<Metadata> {
  return onLockedCase(caseId, (file) => {
    const { row } = file;
    if (row.erasedAt) throw caseIsGone(row);
    for (const named of change.named) checkNotDerived(file.models.model, named);
    const metadata = tidied({ ...row.metadata, ...change.changedParts(row.metadata) });
    checkLimits(metadata);
    if (!isDeepStrictEqual(metadata, tidied(row.metadata))) {
      row.metadata = metadata;
      file.record({ actor }, { type: change.step });
    }
    return row.metadata;
  });
}

type People = Metadata['people'];

export const ofPeople = (add: People = {}, remove: People = {}): Change => ({
  step: 'PeopleChanged',
  named: [{ people: add }, { people: remove }],
  changedParts(metadata) {
    const people = new Map(Object.entries(metadata.people ?? {}));
    const usersIn = (part: string) => people.get(part) ?? [];
    for (const [part, gone] of Object.entries(remove)) {
      const staying = usersIn(part).filter((user) => !gone.includes(user));
      people.set(part, staying);
    }
    for (const [part, users] of Object.entries(add)) people.set(part, [...usersIn(part), ...users]);
    return { people: Object.fromEntries(people) };
  },
});

export const ofLinks = (add: Link[] = [], remove: Link[] = []): Change => ({
  step: 'LinksChanged',
  named: [{ links: add }, { links: remove }],
  changedParts({ links = [] }) {
    const gone = new Set(remove.map(linkKey));
    return { links: [...links.filter((link) => !gone.has(linkKey(link))), ...add] };
  },
});

/** Null removes. */
export const ofTitleAndLabels = (title?: string | null, labels: Record<string, string | null> = {}): Change => ({
  step: 'CaseRelabelled',
  named: [{ title: title === null ? '' : title, labels: labels as Metadata['labels'] }],
  changedParts(metadata) {
    const all = Object.entries({ ...metadata.labels, ...labels });
    return {
      ...(title !== undefined && { title: title ?? undefined }),
      labels: Object.fromEntries(all.filter((label): label is [string, string] => label[1] !== null)),
    };
  },
});
