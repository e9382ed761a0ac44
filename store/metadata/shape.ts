import Type from 'typebox';
import { type Metadata as CaseMetadata, isWebAddress, METADATA_LIMITS as limits } from '../../engine/index.js';
import { idPattern } from '../ids.js';
import { Refusal } from '../refusal.js';

const Name = Type.String({ minLength: 1, maxLength: limits.nameLength });
const Text = Type.String({ maxLength: limits.textLength });

const Users = Type.Array(Type.String({ minLength: 1, maxLength: limits.userLength }), {
  maxItems: limits.usersInPart,
  uniqueItems: true,
});

const Url = Type.Refine(Type.String({ maxLength: limits.urlLength }), isWebAddress, () => 'must be an http(s) URL');

const Link = Type.Union([
  Type.Object({ relation: Name, caseId: Type.String({ pattern: idPattern.source }) }, { additionalProperties: false }),
  Type.Object({ relation: Name, url: Url, title: Type.Optional(Text) }, { additionalProperties: false }),
]);

const ByName = <Value>(additionalProperties: object, maxProperties: number) =>
  Type.Unsafe<Record<string, Value>>({ type: 'object', maxProperties, propertyNames: Name, additionalProperties });

export const Metadata = Type.Object(
  {
    title: Type.Optional(Text),
    labels: Type.Optional(ByName<string>(Text, limits.labels)),
    people: Type.Optional(ByName<string[]>(Users, limits.parts)),
    links: Type.Optional(Type.Array(Link, { maxItems: limits.links })),
  },
  { additionalProperties: false, description: 'Published with every case event, unlike the dossier.' },
);

export function checkMetadataSize(metadata: CaseMetadata): void {
  const bytes = Buffer.byteLength(JSON.stringify(metadata));
  if (bytes <= limits.bytes) return;
  throw new Refusal(
    'DATA_TOO_LARGE',
    `The metadata takes ${bytes} bytes as JSON, and the limit is ${limits.bytes}.`,
    'It travels with every case event. Keep in it only what lists show, and the rest in the dossier.',
  );
}
