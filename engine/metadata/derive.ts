import type { CaseState, Failure, StepContext } from '../contract.js';
import type { Environment } from '../expressions/expression.js';
import { StretchFailed } from '../failure.js';
import { isBpmnError } from '../handler-errors.js';
import type { Model } from '../model/model.js';
import type { Setting } from '../model/setting.js';
import { recordIn } from '../plan/record.js';
import { environmentOver } from '../run/environment-over.js';
import { limitPassedBy, type Metadata, tidied } from './metadata.js';
import { withoutDerived } from './rules.js';

export interface Derived {
  metadata: Metadata;
  /** Why something was left out. It never holds up the case. */
  failure?: Failure;
}

export const METADATA_FAILED = 'METADATA_FAILED';

export const metadataFailed = (message: string): Failure => ({
  code: METADATA_FAILED,
  message,
  fix: 'It is left out of the metadata, and the case goes on. Correcting the dossier resolves this incident, and a retry only closes it.',
});

/** The metadata with the model's part of it made anew from the dossier and, once the case has started, its milestones. */
export function deriveMetadata(
  model: Model,
  { dossier, process, metadata }: Pick<CaseState, 'dossier'> & { process?: CaseState['process']; metadata: Metadata },
  context: StepContext,
): Derived {
  const rules = model.metadata;
  if (!rules) return { metadata };
  const environment = environmentOver(model, dossier, context, process && recordIn(process));
  const faults: string[] = [];
  const valuesOf = <Value>(setting: Setting<Value[]>) => attempt(setting, environment, faults);

  const given = withoutDerived(rules, metadata);
  const people = new Map(Object.entries(given.people));
  for (const { name, values } of rules.people) people.set(name, [...(people.get(name) ?? []), ...valuesOf(values)]);
  const labels = rules.labels.flatMap(({ name, values }) => valuesOf(values).map((value) => [name, value]));
  const whole = tidied({
    title: rules.title ? valuesOf(rules.title)[0] : given.title,
    labels: { ...given.labels, ...Object.fromEntries(labels) },
    people: Object.fromEntries(people),
    links: [...given.links, ...rules.links.flatMap(({ values }) => valuesOf(values))],
  });

  const limit = limitPassedBy(whole);
  if (limit) return { metadata: tidied(given), failure: metadataFailed(`What the model derives would make ${limit}.`) };
  return { metadata: whole, ...(faults.length > 0 && { failure: metadataFailed(faults.join(' ')) }) };
}

function attempt<Value>(setting: Setting<Value[]>, environment: Environment, faults: string[]): Value[] {
  try {
    return setting(environment);
  } catch (error) {
    if (error instanceof StretchFailed) faults.push(error.failure.message);
    else if (isBpmnError(error)) faults.push('A function threw a BPMN error while the metadata was derived.');
    else throw error;
    return [];
  }
}
