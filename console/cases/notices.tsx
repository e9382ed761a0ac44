import type { Case } from 'caseline/client';
import { Notice } from '../parts/answer.js';
import { ElementName } from '../parts/element-name.js';
import { nameOf, To } from '../parts/links.js';
import { When } from '../parts/time.js';

export function LockNotice({ found: { lock, tasks } }: { found: Case }) {
  if (!lock) return null;
  const task = nameOf(tasks.find(({ id }) => id === lock.taskId) ?? lock);
  return (
    <Notice tone="warn">
      {lock.kind === 'user' ? (
        <>
          <b>{lock.holder}</b> locked this case <When at={lock.since} /> to work on “{task}”.
        </>
      ) : (
        <>
          The automatic task “{task}” locked this case <When at={lock.since} />.
        </>
      )}{' '}
      Other work on it waits until that ends.
    </Notice>
  );
}

const mostIncidents = 3;
/** Automatic tasks hold the lock for a moment all the time. */
const briefLockMs = 3000;

/** What holds a case up, above whichever part of it is shown. */
export function CaseNotices({ found }: { found: Case }) {
  const { lock, incidents, pausedBy, typePausedBy, archivedAt, erasedAt } = found;
  const isLockTold =
    lock &&
    lock.status !== 'failed' &&
    ((lock.status === 'started' && lock.kind === 'user') || Date.now() - Date.parse(lock.since) > briefLockMs);
  return (
    <>
      {incidents.slice(0, mostIncidents).map(({ id, elementId, message }) => (
        <Notice key={id} tone="bad" action={<To path={`/maintenance/incidents/${id}`}>Open the incident</To>}>
          <b>
            Stuck
            {elementId && (
              <>
                {' '}
                at <ElementName caseId={found.id} elementId={elementId} />
              </>
            )}
            :
          </b>{' '}
          {message}
        </Notice>
      ))}
      {isLockTold && <LockNotice found={found} />}
      {pausedBy && <Notice tone="warn">{pausedBy} has paused this case.</Notice>}
      {typePausedBy && <Notice tone="warn">{typePausedBy} has paused every case of this type.</Notice>}
      {archivedAt && (
        <Notice tone="plain">
          This case was {erasedAt ? 'erased' : 'archived'} <When at={erasedAt ?? archivedAt} />, so its dossier is gone.
        </Notice>
      )}
    </>
  );
}
