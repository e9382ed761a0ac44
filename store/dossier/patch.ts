import { editBetween, type Variables } from '../../engine/index.js';
import { caseIsGone } from '../archiving/refusals.js';
import type { CaseFile } from '../cases/case-file.js';
import type { CaseRow } from '../cases/case-rows.js';
import { requireActive } from '../cases/run-engine.js';
import type { Queries } from '../database/database.js';
import { digestOfJson } from '../digest.js';
import { holdersOf } from '../lock/holders.js';
import { standstill } from '../lock/obstacles.js';
import { runParked } from '../lock/parking.js';
import { caseNotFound, Refusal } from '../refusal.js';
import { onCase, type Request } from '../requests.js';
import { caseLocked, casePaused } from '../tasks/access.js';
import { planEdit } from './edit.js';
import { type Patch, patched } from './patch-formats.js';

/** Made from the content when someone asks. So it changes exactly when the dossier does, and no write pays for it. */
export const tagOf = (dossier: Variables): string => digestOfJson(dossier).slice(0, 32);

export async function readDossier(db: Queries, caseId: string): Promise<Variables> {
  const [found] = await db.query<Pick<CaseRow, 'id' | 'dossier' | 'archivedAt' | 'erasedAt'>>(
    'select id, dossier, archived_at as "archivedAt", erased_at as "erasedAt" from caseline.cases where id = $1',
    [caseId],
  );
  if (!found) throw caseNotFound(caseId);
  if (found.archivedAt) throw caseIsGone(found);
  return found.dossier;
}

/** Applies the patch at once, if the dossier has one of the `tags`. Replies with the dossier as the case has left it. */
export function patchDossier(actor: string, caseId: string, tags: string[] | 'any', patch: Patch): Request<Variables> {
  return onCase(caseId, (file) => {
    // A pause may have ended since the case was last touched, and what it held came first.
    if (!file.hasRunParked) runParked(file);
    checkFree(file);
    const { dossier } = file.row;
    if (tags !== 'any' && !tags.includes(tagOf(dossier))) throw stale();
    const edit = editBetween(dossier, patched(dossier, patch, file.policy.limits));
    if (edit) planEdit(file, { actor, lane: 'normal' }, edit)();
    return file.row.dossier;
  });
}

/** What would park a command refuses a patch: by its turn, it would be a patch to another dossier. */
function checkFree(file: CaseFile): void {
  requireActive(file);
  const obstacle = standstill(file);
  if (obstacle) throw obstacle.reason === 'BEHIND_INCIDENT' ? behindIncident(file) : casePaused(file, obstacle);
  const [holder] = holdersOf(file);
  if (holder) throw caseLocked(holder);
}

const behindIncident = ({ incidents }: CaseFile): Refusal =>
  new Refusal(
    'CASE_HAS_INCIDENT',
    'An incident holds up this case.',
    'Ask an operator to mend it. An operator can also edit the dossier.',
    { incidentId: [...incidents.values()].find(({ command }) => command)?.id ?? null },
  );

const stale = (): Refusal =>
  new Refusal(
    'PRECONDITION_FAILED',
    'The dossier has changed since it had the tag in If-Match.',
    'Read it again, see whether your patch still makes sense, and send it with the new ETag.',
  );
