import { ExpressionError } from '../expression.js';
import { isProjectFunction } from './bind.js';
import { type Declared, typeTestOf } from './declared.js';
import { OPERATORS } from './operators.js';
import { ORDERINGS } from './ordering.js';
import { childrenOf, type Node, parseFeel } from './parse.js';

/** Syntax that repeats work, or names a result and so can double it. */
const UNBOUNDED_SYNTAX = new Set([
  ...['ForExpression', 'QuantifiedExpression', 'FilterExpression'],
  ...['FunctionDefinition', 'Context', 'SpecialFunctionName'],
]);

/** Common functions that take time in proportion to their arguments. Any other is presumed able to run away. */
const BOUNDED_FUNCTIONS = new Set([
  ...ORDERINGS.keys(),
  ...['+', '-', '*', '/', 'not', 'now', 'today', 'number', 'string', 'abs', 'count', 'sum', 'list contains'],
  ...['contains', 'starts with', 'ends with', 'string length', 'upper case', 'lower case', 'substring', 'trim'],
  ...['is defined', 'get or else', 'is empty', 'is blank', 'get value', 'assert'],
]);

const PREDICATES = new Set([
  ...['not', 'contains', 'starts with', 'ends with', 'matches', 'list contains'],
  ...['is defined', 'is empty', 'is blank', 'odd', 'even', 'all', 'any'],
]);

const MEANT_OPERATORS = new Map(Object.entries({ '==': '=', '!==': '!=', '<>': '!=', '=>': '>=', '=<': '<=' }));

const BEFORE_YEAR_ZERO = /^(?:@|date(?: and time)? ?\() ?("-\d[^"\\]*") ?\)?$/;

export interface Survey {
  /** The expression, with an alias in place of each function that it calls. */
  readonly body: string;
  readonly variables: ReadonlySet<string>;
  /** By the name of the function. They keep a variable named `count` and the function `count` apart. */
  readonly aliases: ReadonlyMap<string, string>;
  readonly canRunAway: boolean;
}

/** Checks an expression's syntax, and finds what it reads, what it calls, and whether it needs a time limit. */
export function surveyFeel(written: string, declared: Declared): Survey {
  const { source, tree } = parseFeel(written, declared);
  const surveyor = new Surveyor(source, declared);
  tree.iterate({ enter: ({ node }) => surveyor.note(node) });
  const body = surveyor.print(tree.topNode);
  const { variables, aliases, syntax } = surveyor;
  const canRunAway =
    surveyor.callsDeclared ||
    [...syntax].some((name) => UNBOUNDED_SYNTAX.has(name)) ||
    [...aliases.keys()].some((name) => !BOUNDED_FUNCTIONS.has(name));
  return { body, variables, aliases, canRunAway };
}

class Surveyor {
  readonly variables = new Set<string>();
  readonly aliases = new Map<string, string>();
  readonly syntax = new Set<string>();
  callsDeclared = false;
  /** The names that the expression gives, and whether each is plainly that of a function. */
  readonly #localNames = new Map<string, boolean>();

  constructor(
    readonly source: string,
    readonly declared: Declared,
  ) {}

  note(node: Node): void {
    if (node.type.isError) throw new ExpressionError(`it is not valid FEEL near character ${node.from + 1}`);
    if (node.name === 'CompareOp') this.#refuseForeignOperator(node);
    this.syntax.add(node.name);
    if (!['VariableName', 'Key', 'Name', 'ParameterName'].includes(node.name)) return;
    const name = this.#text(node).replace(/^["`]|["`]$/g, '');
    // feelin binds a name by assignment, which for this one would set a prototype.
    if (name === '__proto__') throw new ExpressionError('FEEL cannot use the name __proto__');
    if (node.name === 'VariableName' || this.#localNames.get(name)) return;
    this.#localNames.set(name, node.name === 'Key' && node.parent?.lastChild?.name === 'FunctionDefinition');
  }

  print(node: Node): string {
    const children = childrenOf(node);
    const [first, second, third] = children;
    if (node.name === 'VariableName') return this.#variable(this.#quoted(node));
    if (node.name === 'PathName') return this.#quoted(node);
    if (node.name === 'Type') return this.#text(node);
    // feelin has no years before 0, and would refuse the whole expression for one, even in a branch that is never taken.
    const early = node.name === 'DateTimeLiteral' && BEFORE_YEAR_ZERO.exec(this.#text(node))?.[1];
    if (early) return `date("" + ${early})`;
    const type = node.name === 'InstanceOfExpression' && this.#text(children.at(-1) as Node);
    if (type && first && this.declared.types.has(type)) {
      this.callsDeclared = true;
      return `(${this.#variable(`\`${typeTestOf(type)}\``)}(${this.print(first)}) and true)`;
    }

    if (node.name === 'NumericLiteral') return this.#printNumber(node);
    const ordering = node.name === 'Comparison' ? this.#printOrdering(children) : undefined;
    if (ordering) return ordering;
    if (node.name === 'IterationContext' && first) {
      if (third) return `${this.#alias('..')}(${this.print(first)}, ${this.print(third)})`;
      return `${this.#alias('in')}(${this.print(first)})`;
    }
    if (node.name === 'ArithmeticExpression' && first && second && third && OPERATORS.has(this.#text(second))) {
      // With a number, feelin's own sum or difference is right, and quicker.
      if ('*/'.includes(this.#text(second)) || (first.name !== 'NumericLiteral' && third.name !== 'NumericLiteral')) {
        return `${this.#alias(this.#text(second))}(${this.print(first)}, ${this.print(third)})`;
      }
    }

    // feelin negates only numbers.
    if (node.name === 'ArithmeticExpression' && second && !third && first && this.#text(first) === '-') {
      return `${this.#alias('*')}(-1, ${this.print(second)})`;
    }

    const callee = this.#calleeOf(node);
    let text = '';
    let position = node.from;
    for (const child of children) {
      text += this.source.slice(position, child.from);
      position = child.to;
      if (child === first && callee) text += this.#alias(callee);
      // feelin takes a filter for a position unless it is a comparison.
      else if (node.name === 'FilterExpression' && child === third && this.#isTest(child)) {
        text += `(${this.print(child)}) = true`;
      } else text += this.print(child);
    }
    return text + this.source.slice(position, node.to);
  }

  /** The parser reads `a == 1` as a comparison of `a` with the test `= 1`. */
  #refuseForeignOperator(node: Node): void {
    const next = node.nextSibling?.firstChild;
    if (node.nextSibling?.name !== 'SimplePositiveUnaryTest' || next?.name !== 'CompareOp') return;
    const written = this.#text(node) + this.#text(next);
    const meant = MEANT_OPERATORS.get(written);
    if (meant) throw new ExpressionError(`FEEL has no "${written}"; write "${meant}" near character ${node.from + 1}`);
  }

  /** feelin drops the exponent of a number that has no point, and cannot read a sign that stands apart. */
  #printNumber(node: Node): string {
    const text = this.#text(node);
    const digits = /[\d.]+(?:e[+-]?\d+)?$/i.exec(text)?.[0];
    return digits ? (text.startsWith('-') ? '-' : '') + digits.replace(/^\d+(?=e)/i, '$&.0') : text;
  }

  #printOrdering([left, operator, right, , high]: Node[]): string | undefined {
    if (!left || !operator || !right) return undefined;
    const name = operator.name === 'between' ? 'between·' : this.#text(operator);
    if (!ORDERINGS.has(name)) return undefined;
    const other = high ? `[${this.print(right)}, ${this.print(high)}]` : this.print(right);
    // `and true` changes no result, but makes a filter take the call for a test.
    return `(${this.#alias(name)}(${this.print(left)}, ${other}) and true)`;
  }

  /** The name that a call needs from outside the expression. */
  #calleeOf(node: Node): string | undefined {
    const callee = node.firstChild;
    if (!callee) return undefined;
    const name = this.#text(callee);
    if (node.name === 'DateTimeLiteral') {
      const parameters = node.getChild('PositionalParameters');
      return name === 'date and time' && parameters && childrenOf(parameters).length === 2 ? name : undefined;
    }
    if (node.name !== 'FunctionInvocation') return undefined;
    const root = callee.name === 'PathExpression' ? callee.firstChild : callee;
    if (root?.name !== 'VariableName') return undefined;
    const isLocalFunction = this.#localNames.get(this.#text(root));
    if (isLocalFunction) return undefined;
    if (this.declared.functions.has(name) || (isProjectFunction(name) && this.declared.values.has(this.#text(root)))) {
      this.callsDeclared = true;
      return undefined;
    }
    if (!isProjectFunction(name)) return name;
    if (isLocalFunction === false && this.syntax.has('FunctionDefinition')) return undefined;
    if (node.getChild('NamedParameters')) throw new ExpressionError(`the function "${name}" takes no named arguments`);
    return name;
  }

  #isTest(filter: Node): boolean {
    if (filter.name === 'FunctionInvocation' && PREDICATES.has(this.#calleeOf(filter) ?? '')) return true;
    return ['FunctionInvocation', 'PathExpression'].includes(filter.name) && this.#mentionsItem(filter);
  }

  #mentionsItem(node: Node): boolean {
    if (node.name === 'VariableName') return this.#text(node) === 'item';
    return node.name !== 'FilterExpression' && childrenOf(node).some((child) => this.#mentionsItem(child));
  }

  #variable(name: string): string {
    this.variables.add(name);
    return name;
  }

  /** In backticks, a phrase is one name to a parser that has not been told of it. */
  #quoted(node: Node): string {
    const name = this.#text(node);
    return this.declared.phrases.has(name) ? `\`${name}\`` : name;
  }

  #alias(name: string): string {
    const alias = this.aliases.get(name) ?? `call·${this.aliases.size}`;
    this.aliases.set(name, alias);
    return ` ${alias}`;
  }

  #text({ from, to }: Node): string {
    const text = this.source.slice(from, to);
    return text.startsWith('`') ? text : text.replace(/\s+/g, ' ');
  }
}
