import { renamed } from '../../engine/index.js';
import type { Namespace } from '../../test/support/namespace.js';
import { mapping } from './models.js';

interface Step {
  type: string;
  elementId?: string;
  at: number;
}

interface Told {
  id: string;
  version: number;
  dossier: { count: number; dueAt: string };
  steps: Step[];
}

const everyCasePasses = [
  'start',
  'assess',
  'fork',
  'countersign',
  'deposit',
  'both',
  'pause',
  'close',
  'notify',
  'end',
];
const uses = ['TaskCompleted', 'MessageReceived', 'TimerFired'];

const placeOf = ({ elementId = '' }: Step): string => renamed(mapping, elementId);

/** Reads each case's history, and says where the cases were when they migrated, and what else happened meanwhile. */
export async function judge({ db }: Namespace) {
  const cases = await db.query<Told>(
    `select id, version, dossier,
            (select jsonb_agg(step || jsonb_build_object('at', extract(epoch from at) * 1000) order by sequence, position)
             from caseline.history, jsonb_array_elements(steps) with ordinality as each (step, position)
             where case_id = cases.id) as steps
     from caseline.cases where type = 'lease'`,
  );
  const steps = cases.flatMap((each) => each.steps);
  const times = steps.flatMap(({ type, at }) => (type === 'CaseMigrated' ? at : [])).sort((one, other) => one - other);
  const [from = 0, until = 0] = [times[0], times.at(-1)];
  const meanwhile = steps.filter(
    ({ type, at, elementId }) => uses.includes(type) && elementId !== 'audit' && at >= from && at <= until,
  );
  return {
    faults: cases.flatMap((each) => faultsOf(each).map((fault) => `Case ${each.id} ${fault}.`)),
    seconds: (until - from) / 1000,
    migratedAt: countsOf(cases.flatMap(waitsAtMigration)),
    meanwhile: { ...Object.fromEntries(uses.map((type) => [type, 0])), ...countsOf(meanwhile.map(({ type }) => type)) },
  };
}

function faultsOf({ version, dossier, steps }: Told): string[] {
  const indexOf = (type: string, place = '') =>
    steps.findIndex((step) => step.type === type && placeOf(step) === place);
  const migrations = steps.filter(({ type }) => type === 'CaseMigrated').length;
  const migratedAt = indexOf('CaseMigrated');
  const isAudited = migratedAt < indexOf('ElementCompleted', 'both');
  const passed = steps.filter(({ type }) => type === 'ElementCompleted').map(placeOf);
  const expected = [...everyCasePasses, ...(isAudited ? ['audit'] : [])];
  const firedAt = steps[indexOf('TimerFired', 'pause')]?.at ?? 0;
  const unwanted = steps.find(({ type }) => /Cancelled|Refused|Incident/.test(type));
  const isMisnamed = ({ elementId = '' }: Step, index: number) =>
    (index < migratedAt ? Object.values(mapping) : Object.keys(mapping)).includes(elementId);
  return [
    (version !== 2 || migrations !== 1) && `is on version ${version}, after ${migrations} migrations`,
    `${passed.toSorted()}` !== `${expected.toSorted()}` && `has passed ${passed.join(', ')}`,
    dossier.count !== (isAudited ? 2 : 1) && `has had ${dossier.count} results of handlers`,
    !isAudited && firedAt < Date.parse(dossier.dueAt) && 'has not kept the time of its timer',
    unwanted && `has the step ${unwanted.type}`,
    steps.some(isMisnamed) && 'has a step with an id of the wrong version',
  ].flatMap((fault) => fault || []);
}

function waitsAtMigration({ steps }: Told): string[] {
  const open = new Set<string>();
  for (const { type, elementId = '' } of steps) {
    if (type === 'CaseMigrated') break;
    if (type === 'ElementEntered') open.add(elementId);
    else if (type === 'ElementCompleted') open.delete(elementId);
  }
  return [...open];
}

function countsOf(names: string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const name of names) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}
