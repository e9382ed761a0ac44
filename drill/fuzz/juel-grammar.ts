// Makes syntax trees, and writes them down by the specification's precedences, which the parser's table must match.
import { BUILT_IN_FUNCTIONS } from '../../engine/expressions/java/built-ins.js';
import { DATE_METHODS } from '../../engine/expressions/java/date-time.js';
import { EXECUTION_METHODS } from '../../engine/expressions/java/execution.js';
import { LIST_METHODS } from '../../engine/expressions/java/list-methods.js';
import { MAP_METHODS } from '../../engine/expressions/java/map-methods.js';
import { BOOLEAN_METHODS, NUMBER_METHODS, OBJECT_METHODS } from '../../engine/expressions/java/scalar-methods.js';
import { SPIN_METHODS } from '../../engine/expressions/java/spin.js';
import { STRING_METHODS } from '../../engine/expressions/java/string-methods.js';
import { type Value, WholeDouble } from '../../engine/expressions/java/values.js';
import { compileSyntax } from '../../engine/expressions/juel/compile.js';
import type { BinaryOperator, Syntax } from '../../engine/expressions/juel/syntax.js';
import type { Variables } from '../../engine/index.js';
import type { Dice } from '../../test/engine/random/dice.js';
import { compilation, environmentOf, failureOf, openTask } from '../../test/expressions/environment.js';
import { several } from './mutate.js';

export const secret = 'hunter2';

export const variables: Variables = {
  text: `a,b ${secret} ß😀`,
  long: 'ab '.repeat(700),
  count: 7,
  price: 2.5,
  yes: true,
  none: null,
  day: '2030-02-28T10:00:00Z',
  list: [1, secret, null, [2], { a: 1 }],
  map: { a: 1, name: secret, inner: { list: [3] }, toString: 1, constructor: 'own' },
};

const ofHost = ['constructor', '__proto__', 'prototype', 'toString', 'valueOf', 'getClass', 'process', 'globalThis'];
const name = (name: string): Syntax => ({ kind: 'name', name });
const call = (name: string, ...parameters: Syntax[]): Syntax => ({ kind: 'function', name, parameters });

/** Each receiver with the methods that it has, so that most calls get past the look-up. */
const receivers = (
  [
    [[name('text'), name('long')], STRING_METHODS],
    [[name('count'), name('price')], NUMBER_METHODS],
    [[name('yes')], BOOLEAN_METHODS],
    [[name('list')], LIST_METHODS],
    [[name('map')], MAP_METHODS],
    [[name('day'), call('now')], DATE_METHODS],
    [[call('S', name('map')), call('JSON', name('list')), name('map')], SPIN_METHODS],
    [[name('execution'), name('task'), name('connector')], EXECUTION_METHODS],
    [
      [name('task')],
      new Set(['setAssignee', 'setPriority', 'setDueDate', 'setName', 'addCandidateUsers', 'getDueDate']),
    ],
  ] as const
).map(([bases, methods]) => ({ bases, methods: [...methods.keys()] }));

/** The methods do not declare how many arguments they take, so each is asked. */
function aritiesOf(receiver: Syntax, name: string): number[] {
  const fitting = [0, 1, 2, 3].filter((length) => {
    const parameters = Array.from({ length }, (): Syntax => ({ kind: 'literal', value: 1 }));
    const expression = compileSyntax({ kind: 'method', receiver, name, parameters }, compilation());
    return !/too (few|many)/.test(failureOf(() => expression(environmentOf({ ...variables }, { task: openTask() }))));
  });
  return fitting.length > 0 ? fitting : [1];
}

const signatures = receivers.flatMap(({ bases, methods }) =>
  bases.flatMap((receiver) => methods.map((name) => ({ receiver, name, arities: aritiesOf(receiver, name) }))),
);

const anyMethod = [...receivers.flatMap(({ methods }) => methods), ...OBJECT_METHODS.keys(), ...ofHost];
const oddNames = ['execution', 'task', 'unset', 'größe', '$x', 'order', 'emptyish', ...ofHost];
const keys = ['a', 'name', 'inner', 'list', 'length', 'time', 'class', 'variables', ...ofHost];
const literals: Value[] = [
  ...[null, true, false, 0, 1, 2, 3, 31, 1000, 999_999, 2 ** 31, 2 ** 53, 1e20, 0.5, 1e-7],
  ...[0, 3, 1e300].map((value) => new WholeDouble(value)),
  ...[
    '',
    ' ',
    ',',
    '}',
    '${',
    "'",
    '"',
    '\\',
    '\n',
    '\ud800',
    '12',
    '-1',
    '1e999',
    'true',
    'text',
    'P1D',
    '2030-01-01',
  ],
  ...['yyyy-MM-dd HH:mm', 'Europe/Berlin', '{"__proto__":{"x":1}}', '[1e999]', '$.a', '$..[0]', '%s', '$1', '${name}'],
  ...['.', '(?<name>a)', '${constructor}', '(a*)*c', '[', '\\p{Alpha}+', ...keys],
];

const precedence: Record<BinaryOperator, number> = {
  ...{ '||': 1, '&&': 2, '==': 3, '!=': 3, '<': 4, '<=': 4, '>': 4, '>=': 4 },
  ...{ '+': 5, '-': 5, '*': 6, '/': 6, '%': 6 },
};
const [unary, postfix] = [7, 8];
const wordFor: Record<string, string> = {
  ...{ '||': 'or', '&&': 'and', '!': 'not', '/': 'div', '%': 'mod' },
  ...{ '==': 'eq', '!=': 'ne', '<': 'lt', '<=': 'le', '>': 'gt', '>=': 'ge' },
};

export function randomSyntax(dice: Dice, depth: number): Syntax {
  if (depth <= 0)
    return dice.oneIn(3)
      ? name(dice.pick(dice.oneIn(5) ? oddNames : Object.keys(variables)))
      : { kind: 'literal', value: dice.pick(literals) };
  const part = () => randomSyntax(dice, dice.below(depth));
  const parameters = () => several(dice, dice.pick([1, 2, 3]), part);
  const { bases, methods } = dice.pick(receivers);
  const fittingCall = (): Syntax => {
    const { receiver, name, arities } = dice.pick(signatures);
    return { kind: 'method', receiver, name, parameters: Array.from({ length: dice.pick(arities) }, part) };
  };
  const operator = dice.pick(Object.keys(precedence) as BinaryOperator[]);
  return dice.pick<() => Syntax>([
    ...Array.from({ length: 5 }, () => fittingCall),
    () => ({
      kind: 'method',
      receiver: part(),
      name: dice.pick(dice.pick([methods, anyMethod])),
      parameters: parameters(),
    }),
    () => ({ kind: 'binary', operator, left: part(), right: part() }),
    () => ({ kind: 'unary', operator: dice.pick(['-', '!', 'empty'] as const), operand: part() }),
    () => ({ kind: 'choice', test: part(), whenTrue: part(), whenFalse: part() }),
    () => ({ kind: 'property', base: dice.oneIn(2) ? part() : dice.pick(bases), key: part() }),
    () => call(dice.pick([...BUILT_IN_FUNCTIONS.keys(), 'echo', 'ns:echo', ...ofHost]), ...parameters()),
  ])();
}

/** In any of its spellings, with only the brackets that it needs, and now and then one more. */
export function write(dice: Dice, syntax: Syntax, tightest = 0): string {
  const spelt = (symbol: string) => {
    const text = (dice.oneIn(2) && wordFor[symbol]) || symbol;
    return /\w/.test(text) ? ` ${text} ` : dice.pick([text, ` ${text}\n`]);
  };
  const listed = (parameters: Syntax[]) => `(${parameters.map((each) => write(dice, each)).join(spelt(','))})`;
  // The dot after a number would be its decimal point.
  const member = (base: Syntax, key: Syntax) =>
    key.kind === 'literal' && typeof key.value === 'string' && /^[a-z_]\w*$/i.test(key.value) && dice.oneIn(2)
      ? `${write(dice, base, postfix)}${base.kind === 'literal' ? ' ' : ''}.${key.value}`
      : `${write(dice, base, postfix)}[${write(dice, key)}]`;
  const at = (level: number, text: string) => (level < tightest || dice.oneIn(20) ? `(${text})` : text);

  switch (syntax.kind) {
    case 'literal':
      return writeLiteral(dice, syntax.value);
    case 'name':
      return syntax.name;
    case 'function':
      return syntax.name + listed(syntax.parameters);
    case 'property':
      return at(postfix, member(syntax.base, syntax.key));
    case 'method':
      return at(postfix, member(syntax.receiver, { kind: 'literal', value: syntax.name }) + listed(syntax.parameters));
    case 'unary':
      return at(unary, spelt(syntax.operator) + write(dice, syntax.operand, unary));
    case 'binary': {
      const level = precedence[syntax.operator];
      return at(level, write(dice, syntax.left, level) + spelt(syntax.operator) + write(dice, syntax.right, level + 1));
    }
    case 'choice':
      return at(0, `${write(dice, syntax.test, 1)}?${write(dice, syntax.whenTrue)} : ${write(dice, syntax.whenFalse)}`);
  }
}

function writeLiteral(dice: Dice, value: Value): string {
  if (value instanceof WholeDouble) return value.value.toExponential();
  if (typeof value !== 'string') return `${value}`;
  const quote = dice.pick(["'", '"']);
  return quote + value.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`) + quote;
}
