import type { Me } from 'caseline/client';
import type { Work } from './work.js';

// Each tab keeps its own work over a reload. The browser keeps the latest change of any tab, for after it is closed.

const keyOf = ({ tenant, user }: Me): string => `caseline.model.${tenant}.${user}`;

const readFrom = (storage: Storage, me: Me): Work | undefined =>
  JSON.parse(storage.getItem(keyOf(me)) ?? 'null') ?? undefined;

export const keptWork = (me: Me): Work | undefined => readFrom(sessionStorage, me) ?? readFrom(localStorage, me);

/** Tells whether there was room. */
export function keepWork(me: Me, work: Work): boolean {
  const latest = readFrom(localStorage, me);
  // A model that is only looked at must not push out another with changes.
  const isLatest = work.isChanged || !latest?.isChanged || latest.name === work.name;
  try {
    for (const storage of isLatest ? [sessionStorage, localStorage] : [sessionStorage])
      storage.setItem(keyOf(me), JSON.stringify(work));
    return true;
  } catch {
    return false;
  }
}

export const mayDrop = (work: Work | undefined): boolean =>
  !work?.isChanged || confirm(`${work.name} has changes that are not deployed. Drop them?`);
