type MediaKind = 'json' | 'form' | 'multipart' | 'text' | 'bytes';

/** In the order in which they are chosen, where a contract offers several. */
const kinds: [MediaKind, RegExp][] = [
  ['json', /^[^;]*[/+]json\s*(;|$)/i],
  ['json', /^(\*|application)\/\*/i],
  ['form', /^application\/x-www-form-urlencoded/i],
  ['multipart', /^multipart\/form-data/i],
  ['text', /^text\/|^[^;]*[/+](xml|yaml)\s*(;|$)/i],
  ['bytes', /^/],
];

const rankOf = (mediaType: string): number => kinds.findIndex(([, pattern]) => pattern.test(mediaType));

export const kindOfMedia = (mediaType: string): MediaKind => kinds[rankOf(mediaType)]?.[0] ?? 'bytes';

export const preferredOf = (mediaTypes: string[]): string | undefined =>
  mediaTypes.toSorted((one, other) => rankOf(one) - rankOf(other))[0];
