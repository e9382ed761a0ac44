import type { CaseState, Failure, StepContext } from '../contract.js';
import type { Environment } from '../expressions/expression.js';
import { StretchFailed } from '../failure.js';
import { isBpmnError } from '../handler-errors.js';
import type { Model } from '../model/model.js';
import type { Setting } from '../model/setting.js';
import { recordIn } from '../plan/record.js';
import { environmentOver } from '../run/at-start.js';
import { limitPassedBy, type Metadata, tidied } from './metadata.js';
import { withoutDerived } from './rules.js';

export interface Derived {
  metadata: Metadata;
  /** Why something was left out. It never holds up the case. */
  failure?: Failure;
}

export const METADATA_FAILED = 'METADATA_FAILED';

const metadataFailed = (message: string): Failure => ({
  code: METADATA_FAILED,
  message,
  fix: 'It is left out of the metadata, and the case goes on. Correcting the dossier resolves this incident, and so does the end of the case.',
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

  // People come first, since sight of the case depends on them: no other rule can use up their time or their room.
  const parts: Metadata[] = [
    ...rules.people.map(({ name, values }) => ({ people: { [name]: valuesOf(values) } })),
    { title: rules.title && valuesOf(rules.title)[0] },
    ...rules.labels.flatMap(({ name, values }) => valuesOf(values).map((value) => ({ labels: { [name]: value } }))),
    ...rules.links.map(({ values }) => ({ links: valuesOf(values) })),
  ];
  const given = tidied(withoutDerived(rules, metadata));
  const whole = tidied(parts.reduce(joined, given));
  return {
    metadata: limitPassedBy(whole) ? asManyAsFit(given, parts, faults) : whole,
    ...(faults.length > 0 && { failure: metadataFailed([...new Set(faults)].join(' ')) }),
  };
}

function joined(metadata: Metadata, { title, labels, people = {}, links = [] }: Metadata): Metadata {
  const users = new Map(Object.entries(metadata.people ?? {}));
  for (const [part, more] of Object.entries(people)) users.set(part, [...(users.get(part) ?? []), ...more]);
  return {
    title: title ?? metadata.title,
    labels: { ...metadata.labels, ...labels },
    people: Object.fromEntries(users),
    links: [...(metadata.links ?? []), ...links],
  };
}

function asManyAsFit(given: Metadata, parts: Metadata[], faults: string[]): Metadata {
  return parts.reduce((kept, part) => {
    const more = tidied(joined(kept, part));
    const limit = limitPassedBy(more);
    if (limit) faults.push(`What the model derives would make ${limit}.`);
    return limit ? kept : more;
  }, given);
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
