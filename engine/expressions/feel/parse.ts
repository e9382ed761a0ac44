import { parseExpression } from 'feelin';
import { CAMUNDA_FUNCTIONS } from './camunda-functions.js';
import { type Declared, phrasesIn } from './declared.js';
import { DIALECT } from './feelin-functions.js';

type Tree = ReturnType<typeof parseExpression>;
export type Node = Tree['topNode'];

/** The parser needs these in advance, since some have keywords in them. */
export const KNOWN_NAMES = Object.fromEntries(
  [...CAMUNDA_FUNCTIONS.keys()]
    .filter((name) => name.includes(' ') && name !== 'date and time')
    .map((name) => [name, 1]),
);

const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\]|\\[\s\S])*"|`[^`]*`|[\p{L}\p{N}_?]+(?<call>\s*\()?|\S/gu;
const BEFORE_OPERAND = /^(?:|[[,:=]|.*\(|and|or|if|then|else|in|return|satisfies)$/s;

/** The tree may hold errors, and belongs to the source that comes with it. */
export function parseFeel(written: string, declared: Declared): { source: string; tree: Tree } {
  const names = { ...KNOWN_NAMES, ...phrasesIn(written, declared) };
  const tree = parseExpression(written, names, DIALECT);
  const source = hasError(tree) ? renameKeywordCalls(written) : written;
  return { source, tree: source === written ? tree : parseExpression(source, names, DIALECT) };
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) if (!child.type.isSkipped) children.push(child);
  return children;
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
