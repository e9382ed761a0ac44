import { type Compilation, type Expression, ExpressionError } from '../expression.js';

export async function loadSandbox(): Promise<void> {}

export function compileJavaScript(_source: string, _compilation: Compilation): Expression {
  throw new ExpressionError('JavaScript is not supported');
}
