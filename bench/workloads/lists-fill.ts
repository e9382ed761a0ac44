import type { CaseEventRecord } from '../../schemas/records.generated.js';
import { currentEpoch } from '../../store/events/epoch.js';
import { newId } from '../../store/ids.js';
import { projectEvents } from '../../store/lists/project.js';
import type { Store } from '../../store/store.js';
import { Dice } from '../../test/engine/random/dice.js';
import { inParallel } from '../../test/support/api.js';
import { caseEvent, openTask } from '../../test/support/lists.js';

/** The first case has it, and about one in 65,000 of the others. */
export const rareName = 'mülsenkadal';

const batchSize = 500;
const dayMs = 86_400_000;
const types = ['permit', 'permit', 'permit', 'claim', 'claim', 'objection', 'grant', 'complaint'];
const subjects = ['Extension', 'Café terrace', 'Dormer', 'Water damage', 'Façade', 'Solar roof', 'Garage', 'Noise'];
const syllables = [
  'an',
  'ber',
  'ço',
  'dal',
  'ek',
  'får',
  'gun',
  'hol',
  'is',
  'jø',
  'ka',
  'lin',
  'mül',
  'no',
  'ol',
  'sen',
];
const steps = ['Intake', 'Review', 'Site visit', 'Decide'];

/** Gives the projector one made-up event for each case. Only the lists get them: their queries read nothing else. */
export async function fillLists(store: Pick<Store, 'db' | 'lists'>, size: number): Promise<void> {
  const epoch = await currentEpoch(store.db);
  const dice = new Dice(1);
  const now = Date.now();
  await inParallel(Math.ceil(size / batchSize), 3, (batch) => {
    const events = Array.from({ length: Math.min(batchSize, size - batch * batchSize) }, (_, offset) => {
      const index = batch * batchSize + offset;
      return eventOf(dice, index, epoch, Math.round(now - (1 - index / size) * 365 * dayMs));
    });
    return projectEvents(store, events);
  });
}

function eventOf(dice: Dice, index: number, epoch: number, startedAt: number): CaseEventRecord {
  const name = () => Array.from({ length: 4 }, () => dice.pick(syllables)).join('');
  const isOpen = index % 2 === 0;
  const team = dice.below(20);
  const step = dice.pick(steps);
  const at = startedAt + dice.below(dayMs);
  const task = openTask({
    id: newId(),
    elementId: step.toLowerCase(),
    name: step,
    createdAt: at,
    candidateGroups: [`team-${team}`],
    assignee: dice.oneIn(4) ? `clerk-${team}-${dice.below(10)}` : null,
    priority: dice.below(100),
    dueAt: dice.oneIn(5) ? null : Date.now() + Math.round((dice.below(10_000) / 100 - 10) * dayMs),
  });
  return caseEvent({
    caseId: newId(),
    epoch,
    at,
    startedAt,
    caseType: dice.pick(types),
    status: isOpen ? 'active' : 'completed',
    businessKey: `BP-${`${index}`.padStart(7, '0')}`,
    title: `${dice.pick(subjects)} for ${index === 0 ? rareName : name()}`,
    labels: {
      district: `district-${dice.below(12)}`,
      amount: `${dice.below(1_000_000) / 10}`,
      channel: dice.pick(['web', 'mail']),
    },
    people: { applicant: [`citizen-${index >> 1}`] },
    openTasks: isOpen ? [task] : [],
  });
}
