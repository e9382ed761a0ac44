import { boundedJoin } from '../data.js';
import type { Compilation, Expression } from '../expression.js';
import { toText } from '../java/coercion.js';
import { toJson } from '../java/values.js';
import { parseBraced } from './parser.js';
import type { Syntax } from './syntax.js';
import { toTerm } from './terms.js';

export const hasJuel = (text: string): boolean => /[$#]\{/.test(text);

/** A lone `${…}` or `#{…}` gives its value. Mixed with text or with others, it gives a string. */
export function compileJuel(source: string, compilation: Compilation): Expression {
  const parts = parseParts(source);
  const [only] = parts;
  if (only && parts.length === 1) return compileSyntax(only, compilation);
  const terms = parts.map((part) => toTerm(part, compilation));
  return (environment) => boundedJoin(terms.map((term) => toText(term(environment))));
}

export function compileSyntax(syntax: Syntax, compilation: Compilation): Expression {
  const term = toTerm(syntax, compilation);
  return (environment) => toJson(term(environment));
}

export function parseParts(source: string): Syntax[] {
  const parts: Syntax[] = [];
  const addText = (text: string) => {
    const unescaped = text.replace(/\\(?=[$#]\{)/g, '');
    if (unescaped) parts.push({ kind: 'literal', value: unescaped });
  };
  const opening = /(?<!\\)[$#]\{/g;
  let position = 0;
  for (let match = opening.exec(source); match; match = opening.exec(source)) {
    addText(source.slice(position, match.index));
    const { syntax, end } = parseBraced(source, opening.lastIndex);
    parts.push(syntax);
    position = end;
    opening.lastIndex = end;
  }
  addText(source.slice(position));
  return parts;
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
