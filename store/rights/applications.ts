import type { NewCase } from '../cases/start-case.js';
import { Refusal } from '../refusal.js';
import type { Access } from './access.js';

/** The part that an outsider has in a case which they start. */
const applicant = 'applicant';

/**
 * An outsider becomes the applicant of the case that they start. They may not give it what others rely on: people,
 * labels and links, or a business key, under which it would take the messages of somebody else's case.
 */
export function asStartedBy(access: Access, newCase: NewCase): NewCase {
  const { user, roles } = access.caller;
  if (roles.length > 0 || access.may('read', { type: newCase.type })) return newCase;
  const { title: _, ...reserved } = newCase.metadata ?? {};
  const [field] = [
    ...Object.keys(reserved).map((name) => `metadata.${name}`),
    ...(newCase.businessKey ? ['businessKey'] : []),
  ];
  if (field) {
    throw new Refusal(
      'NOT_ALLOWED',
      `${user} has no role, and so may not set "${field}".`,
      `Leave it out. Whoever starts the case becomes its ${applicant}.`,
    );
  }
  return { ...newCase, metadata: { ...newCase.metadata, people: { [applicant]: [user] } } };
}
