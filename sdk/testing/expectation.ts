import type { Model } from '../../engine/index.js';
import type { Json, Variables } from '../../engine/json.js';
import { isSameJson, ownValue } from '../../engine/json-values.js';
import type { Plan } from '../../engine/plan/plan.types.js';
import { didYouMean } from '../nearest-name.js';
import { clip } from './describe.js';
import type { Expectation } from './test-case.types.js';

const show = (value: Json | undefined): string => clip(JSON.stringify(value) ?? 'not set');

/** A line for each way in which the case differs from what is expected. */
export function differences(expected: Expectation, actual: Required<Expectation>): string[] {
  const differ = (what: string, wanted: Json | undefined, found: Json | undefined) =>
    wanted === undefined || isSameJson(wanted, found ?? null)
      ? []
      : [`${what}: expected ${show(wanted)}, but it is ${show(found)}`];
  const unknownKeys = Object.keys(expected).filter((key) => !Object.hasOwn(actual, key));
  return [
    ...unknownKeys.map((key) => `"${key}" cannot be expected. There are: ${Object.keys(actual).join(', ')}.`),
    ...differ('status', expected.status, actual.status),
    ...differ('open', expected.open?.toSorted(), actual.open.toSorted()),
    ...differ('incidents', expected.incidents?.toSorted(), actual.incidents.toSorted()),
    ...differ('milestones', expected.milestones?.toSorted(), actual.milestones.toSorted()),
    ...Object.entries(expected.plan ?? {}).flatMap(([id, status]) =>
      Object.hasOwn(actual.plan, id)
        ? differ(`plan.${id}`, status, actual.plan[id])
        : `plan.${id}: the plan has no such entry.${didYouMean(id, Object.keys(actual.plan))}`,
    ),
    ...Object.entries(expected.dossier ?? {}).flatMap(([name, value]) =>
      differ(`dossier.${name}`, value, ownValue(actual.dossier as Variables, name)),
    ),
    ...Object.entries(expected.metadata ?? {}).flatMap(([part, value]) =>
      differ(`metadata.${part}`, value, ownValue({ labels: {}, people: {}, links: [], ...actual.metadata }, part)),
    ),
    ...Object.entries(expected.matched ?? {}).flatMap(([id, rules]) =>
      differ(`matched.${id}`, rules, ownValue(actual.matched, id)),
    ),
    ...Object.entries(expected.passed ?? {}).flatMap(([id, times]) =>
      differ(`passed.${id}`, times, ownValue(actual.passed, id) ?? 0),
    ),
  ];
}

/** Of an element that is listed more than once, the first entry counts. */
export function summaryOf({ phases, tasks, milestones }: Plan): Pick<Required<Expectation>, 'plan' | 'milestones'> {
  const entries = [...phases, ...tasks, ...milestones].reverse();
  return {
    plan: Object.fromEntries(entries.map(({ elementId, status }) => [elementId, status])),
    milestones: [...new Set(milestones.filter(({ status }) => status === 'reached').map(({ elementId }) => elementId))],
  };
}

/** A misspelt id has always been passed 0 times, so an expectation of that could never fail. */
export function unknownElements(ids: string[], models: ReadonlyMap<string, Model>): string[] {
  const all = [...models.values()];
  const known = () => all.flatMap(({ elements }) => [...elements.values()].map(({ id }) => id));
  return ids
    .filter((id) => !all.some(({ elements }) => elements.has(id)))
    .map((id) => `passed.${id}: no model has this element.${didYouMean(id, known())}`);
}
