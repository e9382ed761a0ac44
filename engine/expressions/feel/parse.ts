import { parseExpression } from 'feelin';
import { CAMUNDA_FUNCTIONS } from './camunda-functions.js';
import { DIALECT } from './feelin-functions.js';

type Tree = ReturnType<typeof parseExpression>;

/** The parser needs these in advance, since some have keywords in them. */
const KNOWN_NAMES = Object.fromEntries(
  [...CAMUNDA_FUNCTIONS.keys()]
    .filter((name) => name.includes(' ') && name !== 'date and time')
    .map((name) => [name, 1]),
);

const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\]|\\[\s\S])*"|`[^`]*`|[\p{L}\p{N}_?]+(?<call>\s*\()?|\S/gu;
const BEFORE_OPERAND = /^(?:|[[,:=]|.*\(|and|or|if|then|else|in|return|satisfies)$/s;

/** The tree may hold errors, and belongs to the source that comes with it. */
export function parseFeel(written: string): { source: string; tree: Tree } {
  const tree = parseExpression(written, KNOWN_NAMES, DIALECT);
  const source = hasError(tree) ? renameKeywordCalls(written) : written;
  return { source, tree: source === written ? tree : parseExpression(source, KNOWN_NAMES, DIALECT) };
}

function hasError(tree: Tree): boolean {
  const cursor = tree.cursor();
  while (cursor.next()) if (cursor.type.isError) return true;
  return false;
}

/** Camunda 8 has `and(…)` and `or(…)` for `all` and `any`. To the parser they can only be operators. */
function renameKeywordCalls(source: string): string {
  let previous = '';
  return source.replace(TOKEN, (token, call: string | undefined) => {
    if (/^\/[/*]/.test(token)) return token;
    const isCall = call !== undefined && BEFORE_OPERAND.test(previous);
    previous = token;
    return isCall ? token.replace(/^and(?=\s*\()/, 'all').replace(/^or(?=\s*\()/, 'any') : token;
  });
}
