import { pausesInForce, resumeType } from '../../../store/lock/pauses.js';
import { admin } from '../../../store/rights/callers.js';
import type { CaseView } from '../../../store/shapes/cases.js';
import { readCase } from '../../../store/views/cases.js';
import type { World } from '../world.js';
import type { Errand } from './clients.js';
import { activeCases } from './crowd.js';
import { handIn, post, repair } from './errands.js';

/** What people and operators who do their work would do now. Nobody unlocks or reopens, which would hide a stuck case. */
export async function dueErrands(world: World): Promise<Errand[]> {
  const { db } = world.store;
  const pauses = await pausesInForce(db);
  const errands = pauses.map((pause): Errand => ({ name: 'resume a type', request: resumeType('operator', pause) }));
  for (const id of await activeCases(world)) errands.push(...errandsOn(await readCase(db, id)));
  return errands;
}

function errandsOn({ id, pausedBy, incidents, tasks, subscriptions, dossier }: CaseView): Errand[] {
  if (pausedBy) return [repair(id, { type: 'ResumeCase' })];
  if (typeof dossier.n !== 'number') return [repair(id, { type: 'EditDossier', variables: { n: 1 } })];
  if (incidents.length > 0) return incidents.map((each) => repair(id, { type: 'RetryIncident', incidentId: each.id }));
  const forms = tasks.filter(({ kind }) => kind === 'user');
  if (forms.length > 0)
    return forms.map((task) => handIn(task, { ...admin, user: task.holder ?? 'ann' }, { variables: {} }));
  return subscriptions
    .filter((each) => each.kind !== 'timer')
    .map(({ kind, name }) => post({ kind, name, caseId: id, payload: {} }));
}
