import { createHash } from 'node:crypto';
import { chunksOf } from './words.js';

// A row's terms are its words and its facts, in one tsvector. So one index serves every search and every filter for a
// value, and PostgreSQL knows how common each is. Its own text parser is never used.

export type Fact =
  | 'type'
  | 'status'
  | 'archived'
  | 'businessKey'
  | 'person'
  | 'linkedTo'
  | 'elementId'
  | 'assignee'
  | 'unassigned'
  | 'started'
  | 'holder'
  | 'owner'
  | 'candidateUser'
  | 'candidateGroup'
  | 'forUser'
  | 'forGroup'
  | 'forAnyone'
  | `label.${string}`
  | `people.${string}`;

const longestTerm = 100;

/** No word begins with "#". */
export function termOf(fact: Fact, value = ''): string {
  const term = `#${fact.replace(/[\\=]/g, '\\$&')}=${value}`;
  return term.length > longestTerm ? `#${createHash('sha256').update(term).digest('base64url')}` : term;
}

/** 12.50 is the same as 12.5. */
export const labelTermOf = (name: string, value: string): string =>
  termOf(`label.${name}`, /^-?\d+\.\d+$/.test(value) ? value.replace(/\.?0+$/, '') : value);

export const wordsIn = (texts: (string | null | undefined)[]): string[] =>
  texts.flatMap((text) => chunksOf(text ?? '').flatMap(({ words, joined }) => [...words, joined]));

// The rest writes tsqueries. A term is always quoted, so nothing that a user types is an operator.

const quoted = (term: string): string => `'${term.replace(/['\\]/g, '$&$&')}'`;

const noTerm = '#';

export const anyOf = (terms: string[]): string => `(${(terms.length > 0 ? terms : [noTerm]).map(quoted).join(' | ')})`;

export const noneOf = (terms: string[]): string => `!${anyOf(terms)}`;

/** Each chunk must begin a word. One with several words is found with or without what stands between them. */
export function searchFor(text: string): string {
  const chunks = chunksOf(text).map(({ words, joined }) =>
    words.length > 1 ? `(${quoted(joined)}:* | ${words.map(quoted).join(' & ')}:*)` : `${quoted(joined)}:*`,
  );
  return chunks.join(' & ') || anyOf([]);
}
