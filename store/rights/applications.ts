import { isDeepStrictEqual } from 'node:util';
import {
  type CaseState,
  deriveMetadata,
  dossierAfter,
  type EngineCommand,
  type Metadata,
  type Model,
  readOnlyChanges,
  type StepContext,
  type Variables,
  variablesOf,
} from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import type { NewCase } from '../cases/start-case.js';
import { Refusal } from '../refusal.js';
import { Access } from './access.js';
import type { Caller } from './callers.js';

const isOutsider = (access: Access, type: string): boolean =>
  access.caller.roles.length === 0 && !access.may('read', { type });

/** A role alone does not make them so: the staff of one office may well apply to another. */
export const isTrusted = (access: Access, type: string): boolean =>
  access.may('work', { type }) || access.may('edit', { type });

/**
 * An outsider becomes the applicant of the case that they start. They may not give it what others rely on: people,
 * labels and links, or a business key, under which it would take the messages of somebody else's case.
 */
export function asStartedBy(access: Access, given: NewCase): NewCase {
  const newCase = { ...given, heedsReadOnly: !isTrusted(access, given.type) };
  if (!isOutsider(access, newCase.type)) return newCase;
  const { user } = access.caller;
  const { title: _, ...reserved } = newCase.metadata ?? {};
  const field = newCase.businessKey ? 'businessKey' : Object.keys(reserved).map((name) => `metadata.${name}`)[0];
  if (field === undefined) return { ...newCase, applicant: user };
  throw new Refusal(
    'NOT_ALLOWED',
    `${user} has no role, and so may not set "${field}".`,
    'Leave it out. Whoever starts the case becomes its applicant.',
  );
}

/** Where the model derives the applicant from the dossier, that must name this user and nobody else. */
export function withApplicant(
  user: string,
  model: Model,
  given: CaseState & { metadata: Metadata },
  context: StepContext,
): Metadata {
  const metadata = { ...given.metadata, people: { applicant: [user] } };
  const { applicant = [] } = deriveMetadata(model, { ...given, metadata }, context).metadata.people ?? {};
  if (applicant.length === 1 && applicant[0] === user) return metadata;
  throw new Refusal(
    'NOT_ALLOWED',
    `${user} has no role, and so must be the only applicant. This case type takes its applicant from the dossier.`,
    `Name ${user} there, and nobody else.`,
  );
}

/** The dossier that an outsider starts with may bring in no people. Its applicant is left to `withApplicant`. */
export function checkApplication(user: string, model: Model, dossier: Variables, context: StepContext): void {
  const [before, after] = [{}, dossier].map((each) => peopleFrom(model, { dossier: each }, context));
  checkSamePeople(user, { ...before, applicant: [] }, { ...after, applicant: [] });
}

export function checkReadOnly(model: Model, before: Variables, fields: Variables): void {
  const violations = readOnlyChanges(model, before, fields);
  const [first] = violations;
  if (!first) return;
  throw new Refusal(
    'NOT_ALLOWED',
    `In this case type's dossier, ${first.path || 'the whole'} ${first.message}.`,
    'Leave such fields out, or as they are. They are for the model, and for those with the right "work" or "edit".',
    { violations },
  );
}

type Form = Extract<EngineCommand, { type: 'CompleteTask' | 'Escalate' }>;

/** A form can set any field. So one of the case's people could otherwise decide it, or give it to others. */
export function checkFormOf(caller: Caller, file: CaseFile, form: Form): void {
  if (isTrusted(new Access(file.policy.grants, caller), file.row.type)) return;
  const { state, stepContext } = file;
  const { model } = file.models;
  // Whatever scope the fields go to: a called process may later pass all of its own on to the dossier.
  checkReadOnly(model, { ...state.dossier, ...variablesOf(state, form.tokenId) }, form.variables);
  if (!model.metadata?.people[0]) return;
  const dossier = dossierAfter(model, state, form, stepContext);
  checkSamePeople(
    caller.user,
    peopleFrom(model, state, stepContext),
    peopleFrom(model, { ...state, dossier }, stepContext),
  );
}

type People = Record<string, string[]>;

const peopleFrom = (model: Model, state: Pick<CaseState, 'dossier'>, context: StepContext): People =>
  deriveMetadata(model, { ...state, metadata: {} }, context).metadata.people ?? {};

function checkSamePeople(user: string, before: People, after: People): void {
  const part = Object.keys({ ...before, ...after }).find((name) => !isDeepStrictEqual(before[name], after[name]));
  if (part === undefined) return;
  throw new Refusal(
    'NOT_ALLOWED',
    `${user} may not change who has the part "${part}", which this case type takes from the dossier.`,
    'Leave the fields that it comes from as they are. A model that allows it copies them with a mapping or a script.',
  );
}
