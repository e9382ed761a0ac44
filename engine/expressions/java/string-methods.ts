import { boundedJoin, boundedText, checkSize } from '../data.js';
import { type Call, type Method, methods } from './call.js';
import { javaRegex, matchesWhole, replaceMatches, splitAtMatches } from './regex.js';

/** A search cannot be interrupted, and at worst compares every character of one string with all of the other. */
const MAX_COMPARISONS = 1e9;

export const isSearchable = (text: string, part: string): boolean =>
  (text.length - part.length) * part.length <= MAX_COMPARISONS;

function sought(text: string, call: Call): string {
  const part = call.text(0);
  if (!isSearchable(text, part)) throw call.fault('was given strings that are too long to search');
  return part;
}

const budgeted =
  (method: Method<string>): Method<string> =>
  (text, call) =>
    call.environment.budget.spend(() => method(text, call));

function compare(left: string, right: string): number {
  for (let index = 0; index < left.length && index < right.length; index++) {
    const difference = left.charCodeAt(index) - right.charCodeAt(index);
    if (difference !== 0) return difference;
  }
  return left.length - right.length;
}

/** Java's `trim` takes control characters and spaces, and no other white space. */
function trim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && text.charCodeAt(start) <= 32) start++;
  while (start < end && text.charCodeAt(end - 1) <= 32) end--;
  return text.slice(start, end);
}

function substring(text: string, call: Call): string {
  const end = call.has(1) ? call.position(1, text.length) : text.length;
  return text.slice(call.position(0, end), end);
}

export const STRING_METHODS = methods<string>({
  length: (text) => text.length,
  isEmpty: (text) => text === '',
  isBlank: (text) => text.trim() === '',
  hashCode: (text) => text.split('').reduce((hash, unit) => (Math.imul(hash, 31) + unit.charCodeAt(0)) | 0, 0),
  charAt: (text, call) => text.charAt(call.position(0, text.length - 1)),
  codePointAt: (text, call) => text.codePointAt(call.position(0, text.length - 1)) ?? null,

  contentEquals: (text, call) => text === call.text(0),
  equalsIgnoreCase: (text, call) => text.toLowerCase() === call.textOrNull(0)?.toLowerCase(),
  compareTo: (text, call) => compare(text, call.text(0)),
  compareToIgnoreCase: (text, call) => compare(text.toLowerCase(), call.text(0).toLowerCase()),
  contains: (text, call) => text.includes(sought(text, call)),
  startsWith: (text, call) => text.startsWith(call.text(0), call.has(1) ? call.integer(1) : 0),
  endsWith: (text, call) => text.endsWith(call.text(0)),
  indexOf: (text, call) => text.indexOf(sought(text, call), call.has(1) ? call.integer(1) : 0),
  lastIndexOf: (text, call) => text.lastIndexOf(sought(text, call), call.has(1) ? call.integer(1) : text.length),

  trim,
  strip: (text) => text.trim(),
  stripLeading: (text) => text.trimStart(),
  stripTrailing: (text) => text.trimEnd(),
  toUpperCase: (text) => boundedText(text.toUpperCase()),
  toLowerCase: (text) => boundedText(text.toLowerCase()),
  substring,
  subSequence: substring,
  toCharArray: (text) => text.split(''),
  concat: (text, call) => boundedText(text + call.text(0)),
  repeat(text, call) {
    const count = call.integer(0);
    if (!(count >= 0 && count < 2 ** 31)) throw call.fault('was given a count that is out of range');
    checkSize(text.length * count);
    return text.repeat(count);
  },
  replace(text, call) {
    const target = sought(text, call);
    return boundedJoin(target === '' ? ['', ...text.split(''), ''] : text.split(target), call.text(1));
  },

  matches: budgeted((text, call) => matchesWhole(text, call.text(0))),
  replaceAll: budgeted((text, call) => replaceMatches(text, javaRegex(call.text(0)), call.text(1))),
  replaceFirst: budgeted((text, call) => replaceMatches(text, javaRegex(call.text(0)), call.text(1), 1)),
  split: budgeted((text, call) => splitAtMatches(text, javaRegex(call.text(0)), call.has(1) ? call.integer(1) : 0)),
});
