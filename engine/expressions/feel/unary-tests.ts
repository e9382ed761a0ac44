import { parseUnaryTests } from 'feelin';
import { ExpressionError } from '../expression.js';
import { type Declared, phrasesIn } from './declared.js';
import { DIALECT } from './feelin-functions.js';
import { childrenOf, KNOWN_NAMES, type Node } from './parse.js';

/** `< 10`, or one end of `[1..10]`. */
export interface Bound {
  readonly operator: string;
  readonly source: string;
}

export type UnaryTest = { readonly bounds: readonly Bound[] } | { readonly source: string };

/** Takes the text of a cell such as `not(< 10, "a", [1..x])` apart. What is left are expressions. */
export function splitUnaryTests(text: string, declared: Declared): { isNegated: boolean; tests: UnaryTest[] } {
  const { topNode } = parseUnaryTests(text, { ...KNOWN_NAMES, ...phrasesIn(text, declared) }, DIALECT);
  topNode.cursor().iterate(({ type, from }) => {
    if (type.isError) throw new ExpressionError(`it is not valid FEEL near character ${from + 1}`);
  });
  const sourceOf = ({ from, to }: Node) => text.slice(from, to);

  function testOf(node: Node): UnaryTest {
    const [first, operand] = node.name === 'SimplePositiveUnaryTest' ? childrenOf(node) : [];
    if (first && operand) {
      // The parser takes `> 1 and < 5` for a comparison with `1 and < 5`.
      if (/^(Conjunction|Disjunction|SimplePositiveUnaryTest)$/.test(operand.name)) throw notOneValue();
      return { bounds: [{ operator: sourceOf(first), source: sourceOf(operand) }] };
    }
    if (!first) return { source: sourceOf(node) };
    const [opening, low, , high, closing] = childrenOf(first).map(sourceOf) as string[];
    return {
      bounds: [
        { operator: opening === '[' ? '>=' : '>', source: low as string },
        { operator: closing === ']' ? '<=' : '<', source: high as string },
      ],
    };
  }

  const tests = topNode.getChild('PositiveUnaryTests')?.getChildren('PositiveUnaryTest') ?? [];
  return {
    isNegated: topNode.getChild('not') !== null,
    tests: tests.map((test) => testOf(childrenOf(test)[0] as Node)),
  };
}

const notOneValue = () =>
  new ExpressionError('an operator there takes one value; write "= 1", a range such as "[1..5]", or "? > 1 and ? < 5"');
