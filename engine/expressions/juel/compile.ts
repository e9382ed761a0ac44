import type { Json } from '../../json.js';
import { type Expression, ExpressionError } from '../expression.js';
import { parseBraced, type Term } from './parser.js';
import { plain, toText, type Value } from './values.js';

/** A lone `${…}` or `#{…}` gives its value. Mixed with text or with others, it gives a string. */
export function compileJuel(source: string): Expression {
  const parts = parseParts(source);
  const [only] = parts;
  if (only && parts.length === 1) return (environment) => toJson(only(environment));
  return (environment) => parts.map((part) => toText(part(environment))).join('');
}

function parseParts(source: string): Term[] {
  const parts: Term[] = [];
  const addText = (text: string) => {
    const unescaped = text.replace(/\\(?=[$#]\{)/g, '');
    if (unescaped) parts.push(() => unescaped);
  };
  const opening = /(?<!\\)[$#]\{/g;
  let position = 0;
  for (let match = opening.exec(source); match; match = opening.exec(source)) {
    addText(source.slice(position, match.index));
    const { term, end } = parseBraced(source, opening.lastIndex);
    parts.push(term);
    position = end;
    opening.lastIndex = end;
  }
  addText(source.slice(position));
  return parts;
}

function toJson(value: Value): Json {
  const json = plain(value);
  if (typeof json !== 'number') return json;
  if (!Number.isFinite(json)) throw new ExpressionError('its result is not a finite number');
  // JSON has no negative zero.
  return json === 0 ? 0 : json;
}

/** Splits at the commas that are outside any `${…}`. */
export function splitAtCommas(source: string): string[] {
  const entries: string[] = [];
  const marks = /,|(?<!\\)[$#]\{/g;
  let start = 0;
  for (let match = marks.exec(source); match; match = marks.exec(source)) {
    if (match[0] === ',') {
      entries.push(source.slice(start, match.index));
      start = marks.lastIndex;
    } else {
      marks.lastIndex = parseBraced(source, marks.lastIndex).end;
    }
  }
  return [...entries, source.slice(start)].map((entry) => entry.trim());
}
