import Type from 'typebox';
import { type Link as AnyLink, isWebAddress, METADATA_LIMITS as limits } from '../../engine/index.js';
import { idPattern } from '../ids.js';

const Name = Type.String({ minLength: 1, maxLength: limits.nameLength });
const Text = Type.String({ maxLength: limits.textLength });

const Users = Type.Array(Type.String({ minLength: 1, maxLength: limits.userLength }), {
  maxItems: limits.usersInPart,
  uniqueItems: true,
});

const Url = Type.Refine(Type.String({ maxLength: limits.urlLength }), isWebAddress, () => 'must be an http(s) URL');

const fields = {
  relation: Name,
  caseId: Type.Optional(Type.String({ pattern: idPattern.source })),
  url: Type.Optional(Url),
  title: Type.Optional(Text),
};

// Not a union, which would list the faults of both kinds.
const Link = Type.Unsafe<AnyLink>(
  Type.Refine(
    Type.Object(fields, { additionalProperties: false }),
    (link) => ('caseId' in link ? !('url' in link || 'title' in link) : 'url' in link),
    () => 'must have either "caseId", or "url" and perhaps "title"',
  ),
);

const ByName = <Value>(additionalProperties: object, maxProperties: number) =>
  Type.Unsafe<Record<string, Value>>({ type: 'object', maxProperties, propertyNames: Name, additionalProperties });

export const People = ByName<string[]>(Users, limits.parts);
export const Links = Type.Array(Link, { maxItems: limits.links });

export const Metadata = Type.Object(
  {
    title: Type.Optional(Text),
    labels: Type.Optional(ByName<string>(Text, limits.labels)),
    people: Type.Optional(People),
    links: Type.Optional(Links),
  },
  { additionalProperties: false, description: 'Published with every case event, unlike the dossier.' },
);

const TextOrNull = Type.Union([Text, Type.Null()]);

export const Relabelling = Type.Object(
  { title: Type.Optional(TextOrNull), labels: Type.Optional(ByName<string | null>(TextOrNull, 2 * limits.labels)) },
  { additionalProperties: false },
);
