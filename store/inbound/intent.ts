import Type, { type Static } from 'typebox';
import { Compile } from 'typebox/compile';
import { MAX_MESSAGE_TTL_SECONDS } from '../../engine/index.js';
import { explain } from '../explain.js';
import { idPattern } from '../ids.js';
import { Refusal } from '../refusal.js';
import { Dossier } from '../shapes/common.js';
import { Metadata } from '../shapes/metadata.js';
import { checkSize, checkStorable } from '../storable.js';
import type { Limits } from '../store.js';

const Text = (maxLength: number) => Type.String({ minLength: 1, maxLength });

/** What an upstream record asks for. The fields are those of `schemas/inbound.avsc`, and of a binding's mappings. */
export const Intent = Type.Object(
  {
    kind: Type.Enum(['message', 'signal', 'start']),
    name: Text(255),
    id: Type.Optional(Text(2000)),
    correlationKey: Type.Optional(Text(255)),
    caseId: Type.Optional(
      Type.Refine(
        Type.String(),
        (id) => idPattern.test(id),
        () => "must be a case's id, a UUID",
      ),
    ),
    payload: Dossier,
    ttl: Type.Optional(Type.Integer({ minimum: 0, maximum: MAX_MESSAGE_TTL_SECONDS })),
    ...Metadata.properties,
    priority: Type.Optional(Type.Enum(['normal', 'low'])),
  },
  { additionalProperties: false },
);
export type Intent = Static<typeof Intent>;

const validator = Compile(Intent);
const onlyForStarts = ['title', 'labels', 'people', 'links', 'priority'] as const;
const notForStarts = ['caseId', 'ttl'] as const;

/** The first field that has a value although this kind has no use for it. */
export const strayFieldOf = (kind: string, fields: Record<string, unknown>): string | undefined =>
  (kind === 'start' ? notForStarts : onlyForStarts).find((field) => (fields[field] ?? null) !== null);

/** Throws a `Refusal`. A null counts as no value, and a number given as a key or an id counts as its text. */
export function intentOf(given: Record<string, unknown>, limits: Limits): Intent {
  const present = Object.entries(given).filter(([, value]) => value !== null && value !== undefined);
  for (const [field, value] of present) checkStorable(value, field, limits.dossierDepth);
  // As it will be stored: a mapping may give dates, or objects that it goes on using.
  const fields: Record<string, unknown> = {
    kind: 'message',
    payload: {},
    ...JSON.parse(JSON.stringify(Object.fromEntries(present))),
  };
  for (const field of ['id', 'correlationKey'])
    if (typeof fields[field] === 'number') fields[field] = `${fields[field]}`;
  if (typeof fields.caseId === 'string') fields.caseId = fields.caseId.toLowerCase();

  if (!validator.Check(fields)) throw invalid(explain('record', validator.Errors(fields)));
  const stray = strayFieldOf(fields.kind, fields);
  if (stray) throw invalid(`A ${fields.kind} may not have "${stray}"`);
  checkSize(fields.payload, 'The payload', limits);
  return fields;
}

const invalid = (fault: string): Refusal =>
  new Refusal('REQUEST_INVALID', `${fault}.`, "Correct the record, or its binding's mappings.");
