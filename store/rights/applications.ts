import { isDeepStrictEqual } from 'node:util';
import {
  type CaseState,
  deriveMetadata,
  dossierAfter,
  type EngineCommand,
  type Metadata,
  type Model,
  type StepContext,
  type Variables,
} from '../../engine/index.js';
import type { Caller } from '../callers.js';
import type { CaseFile } from '../cases/case-file.js';
import type { NewCase } from '../cases/start-case.js';
import { Refusal } from '../refusal.js';
import { Access } from './access.js';

const isOutsider = (access: Access, type: string): boolean =>
  access.caller.roles.length === 0 && !access.may('read', { type });

/**
 * An outsider becomes the applicant of the case that they start. They may not give it what others rely on: people,
 * labels and links, or a business key, under which it would take the messages of somebody else's case.
 */
export function asStartedBy(access: Access, newCase: NewCase): NewCase {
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

/** A form can set any field, so an outsider's could otherwise give the case to others, or take it from them. */
export function checkFormOf(caller: Caller, file: CaseFile, command: EngineCommand): void {
  const { state, stepContext } = file;
  const { model } = file.models;
  if (!model.metadata?.people[0] || !isOutsider(new Access(file.policy.grants, caller), file.row.type)) return;
  const dossier = dossierAfter(model, state, command, stepContext);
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
    `${user} has no role, and so may not change who has the part "${part}", which this case type takes from the dossier.`,
    'Leave the fields that it comes from as they are. A model that allows it copies them with a mapping or a script.',
  );
}
