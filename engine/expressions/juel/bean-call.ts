import { type Compilation, type Expression, ExpressionError } from '../expression.js';
import { BUILT_IN_OBJECTS, isConnectorCall } from '../java/built-ins.js';
import { isValueMethod } from '../java/invoke.js';
import { compileSyntax, parseParts } from './compile.js';
import type { Syntax, SyntaxOf } from './syntax.js';

export interface BeanCall {
  /** `bean` or `bean.method`. */
  readonly name: string;
  readonly arguments: Expression[];
  /** False for `${bean}`. */
  readonly isCall: boolean;
  /** The receiver may as well be a variable, as in `${list.size()}`. */
  readonly isBuiltInMethod: boolean;
}

/** Recognises `${bean}` and `${bean.method(…)}`, and nothing that does more than that one call. */
export function parseBeanCall(source: string, compilation: Compilation): BeanCall | undefined {
  const syntax = loneSyntax(source);
  if (syntax && isBean(syntax)) return { name: syntax.name, arguments: [], isCall: false, isBuiltInMethod: false };
  if (syntax?.kind !== 'method' || !isBean(syntax.receiver)) return undefined;
  if (isConnectorCall(syntax.receiver.name, syntax.name)) return undefined;
  return {
    name: `${syntax.receiver.name}.${syntax.name}`,
    arguments: syntax.parameters.map((parameter) => compileSyntax(parameter, compilation)),
    isCall: true,
    isBuiltInMethod: isValueMethod(syntax.name),
  };
}

const isBean = (syntax: Syntax): syntax is SyntaxOf<'name'> =>
  syntax.kind === 'name' && !BUILT_IN_OBJECTS.has(syntax.name);

/** What is not valid is no bean call; `compileJuel` says why. */
function loneSyntax(source: string): Syntax | undefined {
  try {
    const parts = parseParts(source.trim());
    return parts.length === 1 ? parts[0] : undefined;
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  }
}
