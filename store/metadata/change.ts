import { isDeepStrictEqual } from 'node:util';
import { linkKey, type Metadata, tidied } from '../../engine/index.js';
import { caseIsGone } from '../archiving/refusals.js';
import { caseNotFound } from '../refusal.js';
import type { Request } from '../requests.js';
import { checkLimits, checkNotDerived } from './given.js';
import { checkLinks } from './links.js';

type Ties = Pick<Metadata, 'people' | 'links'>;

/** Says what to add and what to remove, and not what is to be there, so that two callers never undo each other. */
export interface Change {
  add: Ties;
  remove: Ties;
}

/** No task works on these, so it passes the lock and pauses, and a case that has ended can still be changed. */
export function changeTies(
  actor: string,
  caseId: string,
  step: 'PeopleChanged' | 'LinksChanged',
  change: Change,
): Request<Metadata> {
  return {
    caseId,
    async perform(transaction) {
      const file = transaction.files.get(caseId);
      if (!file) throw caseNotFound(caseId);
      if (file.row.erasedAt) throw caseIsGone(file.row);
      for (const ties of [change.add, change.remove]) checkNotDerived(file.models.model, ties);
      await checkLinks(transaction, change.add);
      const metadata = changed(file.row.metadata, change);
      checkLimits(metadata);
      if (!isDeepStrictEqual(metadata, tidied(file.row.metadata))) {
        file.row.metadata = metadata;
        file.record({ actor }, { type: step });
      }
      return file.row.metadata;
    },
  };
}

function changed(metadata: Metadata, { add, remove }: Change): Metadata {
  const people = new Map(Object.entries(metadata.people ?? {}));
  const usersIn = (part: string) => people.get(part) ?? [];
  for (const [part, gone] of Object.entries(remove.people ?? {})) {
    const staying = usersIn(part).filter((user) => !gone.includes(user));
    people.set(part, staying);
  }
  for (const [part, users] of Object.entries(add.people ?? {})) people.set(part, [...usersIn(part), ...users]);
  const unlinked = new Set(remove.links?.map(linkKey));
  const links = (metadata.links ?? []).filter((link) => !unlinked.has(linkKey(link)));
  return tidied({ ...metadata, people: Object.fromEntries(people), links: [...links, ...(add.links ?? [])] });
}
