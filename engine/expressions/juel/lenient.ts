import { type Compilation, type Expression, ExpressionError } from '../expression.js';
import { compileJuel } from './compile.js';

/** As in FEEL, a variable that is not set is null, and so is an expression that cannot do without it. */
export function compileLenientJuel(source: string, compilation: Compilation): Expression {
  let hasReadUnset = false;
  const readUnset = () => {
    hasReadUnset = true;
    return null;
  };
  const expression = compileJuel(source, { ...compilation, readUnset });
  return (environment) => {
    hasReadUnset = false;
    try {
      return expression(environment);
    } catch (error) {
      if (hasReadUnset && error instanceof ExpressionError) return null;
      throw error;
    }
  };
}
