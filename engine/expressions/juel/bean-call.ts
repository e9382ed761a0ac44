import { ExpressionError } from '../expression.js';
import { isReservedName } from './parser.js';
import { type Lexeme, scan } from './scanner.js';

export interface BeanCall {
  /** `bean` or `bean.method`. */
  readonly name: string;
  readonly argumentText: string;
}

/** Recognises `${bean}` and `${bean.method(…)}`, and nothing that does more than that one call. */
export function parseBeanCall(source: string): BeanCall | undefined {
  const [bean, dot, method, open, ...rest] = lexemesOf(source);
  if (bean?.kind !== 'name' || isReservedName(bean.text)) return undefined;
  if (!dot) return { name: bean.text, argumentText: '' };
  const close = rest.pop();
  const isCall = dot.text === '.' && method?.kind === 'name' && open?.text === '(' && close?.text === ')';
  if (!isCall || !isBalanced(rest)) return undefined;
  return { name: `${bean.text}.${method.text}`, argumentText: source.slice(open.end, close.start).trim() };
}

/** What is between the braces; nothing unless the source is a lone, well-formed `${…}`. */
function lexemesOf(source: string): Lexeme[] {
  if (!/^[$#]\{/.test(source)) return [];
  const lexemes: Lexeme[] = [];
  try {
    let next = scan(source, 2);
    for (; next.text !== '}'; next = scan(source, next.end)) lexemes.push(next);
    return next.end === source.length ? lexemes : [];
  } catch (error) {
    if (error instanceof ExpressionError) return [];
    throw error;
  }
}

function isBalanced(lexemes: Lexeme[]): boolean {
  let depth = 0;
  for (const { text } of lexemes) {
    if (text === '(') depth++;
    else if (text === ')' && --depth < 0) return false;
  }
  return depth === 0;
}
