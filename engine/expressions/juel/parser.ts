import { ExpressionError } from '../expression.js';
import { double, type Value } from '../java/values.js';
import { type Lexeme, scan, syntaxError } from './scanner.js';
import type { BinaryOperator, Syntax, UnaryOperator } from './syntax.js';

// Both keep compiling and evaluating, which recurse, within the stack.
const MAX_NESTING = 100;
const MAX_LEXEMES = 4000;

/** From the loosest to the tightest. */
const BINARY: BinaryOperator[][] = [['||'], ['&&'], ['==', '!='], ['<', '<=', '>', '>='], ['+', '-'], ['*', '/', '%']];
const UNARY: UnaryOperator[] = ['-', '!', 'empty'];

const LITERALS = new Map<string, Value>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

/** The rest of `ns:f(`. Spaces are not allowed, which leaves `a ? b : f()` a choice. */
const QUALIFIED_CALL = /:[\p{ID_Start}_$][\p{ID_Continue}$]*\s*\(/uy;

/** Parses what follows a `${`. `end` is the position after the closing brace. */
export function parseBraced(source: string, start: number): { syntax: Syntax; end: number } {
  const parser = new Parser(source, start);
  const syntax = parser.expression();
  if (parser.next.text !== '}') throw syntaxError(source, parser.next.start);
  return { syntax, end: parser.next.end };
}

class Parser {
  next: Lexeme;
  #nesting = 0;
  #taken = 0;

  constructor(
    readonly source: string,
    start: number,
  ) {
    this.next = scan(source, start);
  }

  expression(): Syntax {
    return this.#nested(() => {
      const test = this.#binary(0);
      if (!this.#accept('?')) return test;
      const whenTrue = this.#enclosed(':');
      return { kind: 'choice', test, whenTrue, whenFalse: this.expression() };
    });
  }

  #binary(level: number): Syntax {
    const operators = BINARY[level];
    if (!operators) return this.#unary();
    let left = this.#binary(level + 1);
    for (;;) {
      const operator = operators.find((symbol) => this.#accept(symbol));
      if (!operator) return left;
      left = { kind: 'binary', operator, left, right: this.#binary(level + 1) };
    }
  }

  #unary(): Syntax {
    const operator = UNARY.find((symbol) => this.#accept(symbol));
    return operator ? { kind: 'unary', operator, operand: this.#nested(() => this.#unary()) } : this.#postfix();
  }

  #postfix(): Syntax {
    let base = this.#primary();
    for (;;) {
      let key: Syntax;
      if (this.#accept('.')) key = { kind: 'literal', value: this.#name() };
      else if (this.#accept('[')) key = this.#enclosed(']');
      else return base;
      base =
        key.kind === 'literal' && typeof key.value === 'string' && this.#accept('(')
          ? { kind: 'method', receiver: base, name: key.value, parameters: this.#parameters() }
          : { kind: 'property', base, key };
    }
  }

  #primary(): Syntax {
    if (this.#accept('(')) return this.#enclosed(')');
    const value = literalOf(this.next);
    if (value !== undefined) {
      this.#take();
      return { kind: 'literal', value };
    }
    QUALIFIED_CALL.lastIndex = this.next.end;
    const isQualified = QUALIFIED_CALL.test(this.source);
    const name = isQualified ? this.#name() + this.#take().text + this.#name() : this.#name();
    return this.#accept('(') ? { kind: 'function', name, parameters: this.#parameters() } : { kind: 'name', name };
  }

  #parameters(): Syntax[] {
    if (this.#accept(')')) return [];
    const parameters = [this.expression()];
    while (this.#accept(',')) parameters.push(this.expression());
    this.#expect(')');
    return parameters;
  }

  #enclosed(closer: string): Syntax {
    const syntax = this.expression();
    this.#expect(closer);
    return syntax;
  }

  #nested(parse: () => Syntax): Syntax {
    if (this.#nesting++ > MAX_NESTING) throw new ExpressionError(`it is nested more than ${MAX_NESTING} deep`);
    const syntax = parse();
    this.#nesting--;
    return syntax;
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
    if (++this.#taken > MAX_LEXEMES) throw new ExpressionError(`it has more than ${MAX_LEXEMES} words and symbols`);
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
