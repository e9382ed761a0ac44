import { type Environment, ExpressionError } from '../expression.js';
import * as operators from './operators.js';
import { type Lexeme, scan, syntaxError } from './scanner.js';
import { double, toBoolean, type Value } from './values.js';

export type Term = (environment: Environment) => Value;

type Combine = (left: Term, right: Term) => Term;

const MAX_NESTING = 100;

const strict =
  (operator: operators.Operator): Combine =>
  (left, right) =>
  (environment) =>
    operator(left(environment), right(environment));

const or: Combine = (left, right) => (environment) => toBoolean(left(environment)) || toBoolean(right(environment));
const and: Combine = (left, right) => (environment) => toBoolean(left(environment)) && toBoolean(right(environment));

const BINARY = new Map<string, { precedence: number; combine: Combine }>([
  ['||', { precedence: 1, combine: or }],
  ['&&', { precedence: 2, combine: and }],
  ['==', { precedence: 3, combine: strict(operators.equals) }],
  ['!=', { precedence: 3, combine: strict((left, right) => !operators.equals(left, right)) }],
  ['<', { precedence: 4, combine: strict(operators.isLess) }],
  ['<=', { precedence: 4, combine: strict(operators.isAtMost) }],
  ['>', { precedence: 4, combine: strict((left, right) => operators.isLess(right, left)) }],
  ['>=', { precedence: 4, combine: strict((left, right) => operators.isAtMost(right, left)) }],
  ['+', { precedence: 5, combine: strict(operators.add) }],
  ['-', { precedence: 5, combine: strict(operators.subtract) }],
  ['*', { precedence: 6, combine: strict(operators.multiply) }],
  ['/', { precedence: 6, combine: strict(operators.divide) }],
  ['%', { precedence: 6, combine: strict(operators.remainder) }],
]);

const UNARY = new Map<string, (value: Value) => Value>([
  ['-', operators.negate],
  ['!', (value) => !toBoolean(value)],
  ['empty', operators.isEmpty],
]);

const LITERALS = new Map<string, Value>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

/** Names that Camunda supplies itself. Read as variables, they would fail in every case instead of at deployment. */
const ENGINE_OBJECTS = new Set(['execution', 'authenticatedUserId']);

export const isReservedName = (name: string): boolean => LITERALS.has(name) || ENGINE_OBJECTS.has(name);

/** Parses what follows a `${`, straight to closures. `end` is the position after the closing brace. */
export function parseBraced(source: string, start: number): { term: Term; end: number } {
  const parser = new Parser(source, start);
  const term = parser.expression();
  if (parser.next.text !== '}') throw syntaxError(source, parser.next.start);
  return { term, end: parser.next.end };
}

class Parser {
  next: Lexeme;
  #nesting = 0;

  constructor(
    readonly source: string,
    start: number,
  ) {
    this.next = scan(source, start);
  }

  expression(): Term {
    const test = this.#binary(1);
    if (!this.#accept('?')) return test;
    const whenTrue = this.#nested(() => this.expression());
    this.#expect(':');
    const whenFalse = this.#nested(() => this.expression());
    return (environment) => (toBoolean(test(environment)) ? whenTrue : whenFalse)(environment);
  }

  #binary(leastPrecedence: number): Term {
    let left = this.#unary();
    for (;;) {
      const operator = BINARY.get(this.next.text);
      if (!operator || operator.precedence < leastPrecedence) return left;
      this.#take();
      left = operator.combine(left, this.#binary(operator.precedence + 1));
    }
  }

  #unary(): Term {
    const operator = UNARY.get(this.next.text);
    if (!operator) return this.#postfix();
    this.#take();
    const operand = this.#nested(() => this.#unary());
    return (environment) => operator(operand(environment));
  }

  #postfix(): Term {
    let term = this.#primary();
    for (;;) {
      if (this.#accept('.')) {
        const name = this.#name();
        if (this.next.text === '(') throw new ExpressionError(`the method "${name}" is not supported`);
        term = member(term, () => name);
      } else if (this.#accept('[')) {
        term = member(term, this.#enclosed(']'));
      } else {
        return term;
      }
    }
  }

  #primary(): Term {
    if (this.#accept('(')) return this.#enclosed(')');
    const literal = literalOf(this.next);
    if (literal !== undefined) {
      this.#take();
      return () => literal;
    }
    const name = this.#name();
    if (this.next.text === '(') throw new ExpressionError(`the function "${name}" is not supported`);
    return variable(name);
  }

  #enclosed(closer: string): Term {
    const term = this.#nested(() => this.expression());
    this.#expect(closer);
    return term;
  }

  #nested(parse: () => Term): Term {
    if (++this.#nesting > MAX_NESTING) throw new ExpressionError(`it is nested more than ${MAX_NESTING} deep`);
    const term = parse();
    this.#nesting--;
    return term;
  }

  #name(): string {
    if (this.next.kind !== 'name') throw syntaxError(this.source, this.next.start);
    return this.#take().text;
  }

  #expect(symbol: string): void {
    if (!this.#accept(symbol)) throw syntaxError(this.source, this.next.start);
  }

  #accept(symbol: string): boolean {
    if (this.next.text !== symbol) return false;
    this.#take();
    return true;
  }

  #take(): Lexeme {
    const taken = this.next;
    this.next = scan(this.source, taken.end);
    return taken;
  }
}

function literalOf({ kind, text }: Lexeme): Value | undefined {
  if (kind === 'number') return /[.eE]/.test(text) ? double(Number(text)) : Number(text);
  if (kind === 'string') return text.slice(1, -1).replace(/\\(.)/g, '$1');
  return LITERALS.get(text);
}

function variable(name: string): Term {
  if (ENGINE_OBJECTS.has(name)) throw new ExpressionError(`"${name}" is not supported`);
  return (environment) => {
    const value = environment.variable(name);
    if (value === undefined) throw new ExpressionError(`the variable "${name}" is not set`);
    return value;
  };
}

function member(base: Term, key: Term): Term {
  return (environment) => {
    const value = base(environment);
    return value === null ? null : operators.member(value, key(environment));
  };
}
