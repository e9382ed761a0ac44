import { type CaseState, deriveMetadata, type Metadata, type Model, type StepContext } from '../../engine/index.js';
import type { NewCase } from '../cases/start-case.js';
import { Refusal } from '../refusal.js';
import type { Access } from './access.js';

/**
 * An outsider becomes the applicant of the case that they start. They may not give it what others rely on: people,
 * labels and links, or a business key, under which it would take the messages of somebody else's case.
 */
export function asStartedBy(access: Access, newCase: NewCase): NewCase {
  const { user, roles } = access.caller;
  if (roles.length > 0 || access.may('read', { type: newCase.type })) return newCase;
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
