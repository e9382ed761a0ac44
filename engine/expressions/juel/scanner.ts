import { ExpressionError } from '../expression.js';

export interface Lexeme {
  readonly kind: 'number' | 'string' | 'name' | 'symbol';
  /** For an operator's word form, the symbol that it stands for. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const SPACE = /\s*/y;
const PATTERNS: [Lexeme['kind'], RegExp][] = [
  ['number', /(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?/iy],
  ['string', /'([^'\\]|\\['"\\])*'|"([^"\\]|\\['"\\])*"/y],
  ['name', /[\p{ID_Start}_$][\p{ID_Continue}$]*/uy],
  ['symbol', /[=!<>]=|&&|\|\||[-+*/%<>!?:.,()[\]}]/y],
];

const WORD_FORMS = new Map(
  Object.entries({
    ...{ or: '||', and: '&&', not: '!', empty: 'empty', div: '/', mod: '%' },
    ...{ eq: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' },
  }),
);

/** Reads the lexeme at or after `position`. */
export function scan(source: string, position: number): Lexeme {
  const start = position + (matchAt(SPACE, source, position)?.length ?? 0);
  for (const [kind, pattern] of PATTERNS) {
    const text = matchAt(pattern, source, start);
    if (text === undefined) continue;
    const symbol = WORD_FORMS.get(text);
    return { kind: symbol ? 'symbol' : kind, text: symbol ?? text, start, end: start + text.length };
  }
  throw syntaxError(source, start);
}

export const syntaxError = (source: string, position: number): ExpressionError =>
  new ExpressionError(
    position < source.length ? `it is not valid JUEL near character ${position + 1}` : 'it lacks a closing "}"',
  );

function matchAt(pattern: RegExp, source: string, position: number): string | undefined {
  pattern.lastIndex = position;
  return pattern.exec(source)?.[0];
}
