import { evaluate, parseExpression } from 'feelin';
import { ExpressionError } from './expression.js';

/** Syntax that repeats work, or names a result and so can double it. */
const UNBOUNDED_SYNTAX = new Set([
  'ForExpression',
  'QuantifiedExpression',
  'FilterExpression',
  'FunctionDefinition',
  'Context',
]);

/** Common functions that take time in proportion to their arguments. Any other is presumed able to run away. */
const BOUNDED_FUNCTIONS = new Set([
  ...['not', 'now', 'today', 'number', 'abs', 'count', 'sum', 'list contains'],
  ...['contains', 'starts with', 'ends with', 'string length', 'upper case', 'lower case'],
]);

/** Checks an expression's syntax, and finds what it reads, what it calls, and whether it needs a time limit. */
export function surveyFeel(source: string): { variables: Set<string>; calls: Set<string>; canRunAway: boolean } {
  const variables = new Set<string>();
  const calls = new Set<string>();
  const syntax = new Set<string>();
  let callsUnbounded = false;

  parseExpression(source, {}, undefined).iterate({
    enter({ type, name, from, to, node }) {
      if (type.isError) throw new ExpressionError(`it is not valid FEEL near character ${from + 1}`);
      syntax.add(name);
      const isCallee = node.parent?.name === 'FunctionInvocation' && !node.prevSibling;
      if (name !== 'VariableName' && !isCallee) return;
      const text = source.slice(from, to).replace(/\s+/g, ' ');
      if (isCallee) callsUnbounded ||= !BOUNDED_FUNCTIONS.has(text);
      if (name === 'VariableName') (isCallee ? calls : variables).add(text);
    },
  });

  // feelin binds a name by assignment, which for this one would set a prototype.
  if (variables.has('__proto__')) throw new ExpressionError('FEEL cannot read a variable named __proto__');
  const unknown = syntax.has('FunctionDefinition') ? undefined : [...calls].find((name) => !isBuiltIn(name));
  if (unknown) throw new ExpressionError(`the function "${unknown}" is not supported`);
  return { variables, calls, canRunAway: callsUnbounded || [...syntax].some((name) => UNBOUNDED_SYNTAX.has(name)) };
}

const isBuiltIn = (name: string): boolean => evaluate(name).value !== null;
