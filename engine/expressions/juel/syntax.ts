import type { Value } from '../java/values.js';

export type BinaryOperator = '||' | '&&' | '==' | '!=' | '<' | '<=' | '>' | '>=' | '+' | '-' | '*' | '/' | '%';
export type UnaryOperator = '-' | '!' | 'empty';

export type Syntax =
  | { kind: 'literal'; value: Value }
  | { kind: 'name'; name: string }
  | { kind: 'unary'; operator: UnaryOperator; operand: Syntax }
  | { kind: 'binary'; operator: BinaryOperator; left: Syntax; right: Syntax }
  | { kind: 'choice'; test: Syntax; whenTrue: Syntax; whenFalse: Syntax }
  | { kind: 'property'; base: Syntax; key: Syntax }
  | { kind: 'method'; receiver: Syntax; name: string; parameters: Syntax[] }
  | { kind: 'function'; name: string; parameters: Syntax[] };

export type SyntaxOf<Kind extends Syntax['kind']> = Extract<Syntax, { kind: Kind }>;
