import { boundedText } from '../data.js';
import { ExpressionError } from '../expression.js';

// Matching can run away, so call all of these within a time budget.

const PUNCTUATION = String.raw`!-\/:-@\[-\x60\{-~`;
const POSIX_CLASSES = new Map(
  Object.entries({
    ...{ Lower: 'a-z', Upper: 'A-Z', Alpha: 'a-zA-Z', Digit: '0-9', Alnum: 'a-zA-Z0-9', XDigit: '0-9a-fA-F' },
    ...{ Space: String.raw`\s`, Blank: String.raw` \t`, Punct: PUNCTUATION },
  }),
);
const ANCHORS = new Map(Object.entries({ '\\A': '(?<![^])', '\\z': '(?![^])', '\\Z': '(?=\\n?(?![^]))' }));
const LEADING_FLAGS = /^\(\?([imsu]+)\)/;
const TOKEN = /\\Q(.*?)(?:\\E|$)|\\[pP]\{(\w+)\}|\\.|\{\d+,?\d*\}|./gsu;

const literal = (text: string): string => text.replace(/\W/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);

/** Java's syntax, as far as JavaScript has the same features. */
export function javaRegex(pattern: string, flags = '', wrap = (source: string) => source): RegExp {
  const [prefix = '', inlineFlags = ''] = LEADING_FLAGS.exec(pattern) ?? [];
  try {
    return new RegExp(wrap(translate(pattern.slice(prefix.length))), [...new Set(`gu${flags}${inlineFlags}`)].join(''));
  } catch {
    throw new ExpressionError('it met a regular expression that is not valid, or not supported');
  }
}

function translate(pattern: string): string {
  let inClass = false;
  return pattern
    .replace(TOKEN, (token, quoted?: string, className = '') => {
      if (quoted !== undefined) return literal(quoted);
      const range = POSIX_CLASSES.get(className);
      if (range && !inClass) return token[1] === 'P' ? `[^${range}]` : `[${range}]`;
      if (range && token[1] === 'p') return range;
      if (token === '}' || (token === ']' && !inClass)) return literal(token);
      if (token === '[' || token === ']') inClass = token === '[';
      // Java lets a backslash precede any mark.
      return /^\\[^a-z\d]$/i.test(token) ? literal(token.slice(1)) : (ANCHORS.get(token) ?? token);
    })
    .replace(/(?<=\\[wds])-(?=[^\]])/g, literal);
}

export const matchesWhole = (text: string, pattern: string): boolean =>
  javaRegex(pattern, 'y', (source) => `(?:${source})(?![^])`).test(text);

export function replaceMatches(text: string, regex: RegExp, replacement: string, limit = Infinity): string {
  let result = '';
  let position = 0;
  let count = 0;
  for (const match of text.matchAll(regex)) {
    if (count++ === limit) break;
    result = boundedText(result + text.slice(position, match.index) + expand(replacement, match));
    position = match.index + match[0].length;
  }
  return boundedText(result + text.slice(position));
}

function expand(replacement: string, match: RegExpMatchArray): string {
  let result = '';
  for (const [part, escaped, number, name] of replacement.matchAll(/\\(.)|\$(\d)|\$\{(\w+)\}|[^\\$]+|./gs)) {
    if (Number(number) >= match.length) throw new ExpressionError('its replacement names a group that does not exist');
    const group = number ? match[Number(number)] : match.groups?.[name ?? ''];
    result = boundedText(result + (number || name ? (group ?? '') : (escaped ?? part)));
  }
  return result;
}

/** As in Java: a limit of 0 drops empty strings at the end, and a negative one keeps them. */
export function splitAtMatches(text: string, regex: RegExp, limit: number): string[] {
  const parts: string[] = [];
  let position = 0;
  for (const { 0: separator, index } of text.matchAll(regex)) {
    if (parts.length + 1 === limit) break;
    if (index === 0 && separator === '') continue;
    parts.push(text.slice(position, index));
    position = index + separator.length;
  }
  if (parts.length === 0) return [text];
  parts.push(text.slice(position));
  while (limit === 0 && parts.at(-1) === '') parts.pop();
  return parts;
}
