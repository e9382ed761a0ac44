import { expect, test } from 'vitest';
import { callFunction } from '../../engine/expressions/functions.js';
import { parseBeanCall } from '../../engine/expressions/juel/bean-call.js';
import { compileJuel } from '../../engine/expressions/juel/compile.js';
import { BpmnError } from '../../engine/handler-errors.js';
import type { Json } from '../../engine/json.js';
import { compilation, environmentOf, evaluator, failureOf } from './environment.js';

const juel = evaluator(compileJuel);
const call = (f: (...parameters: never[]) => unknown, ...parameters: Json[]) =>
  callFunction('f', parameters, environmentOf({}, { functions: { f } }));

test('JUEL calls functions and beans, and a variable hides a bean', () => {
  const functions = { twice: (n: number) => 2 * n, 'tax:rate': () => 3, 'fees.get': (n: number) => n + 1 };

  expect(juel('${twice(tax:rate()) + fees.get(0)}', {}, { functions })).toBe(7);
  expect(juel('${fees.get(0)}', { fees: [9] }, { functions })).toBe(9);
});

test('JUEL reads a property of a bean through its getter', () => {
  const functions = { 'cfg.getBoss': () => 'ada', 'cfg.boss': () => 'other', 'cfg.deputy': () => null };

  expect(juel('${cfg.boss} ${cfg.boss.toUpperCase()} ${cfg.deputy == null}', {}, { functions })).toBe('ada ADA true');
  expect(juel('${cfg.boss}', { cfg: { boss: 'bo' } }, { functions })).toBe('bo');
  expect(failureOf(() => juel('${cfg.other}', {}, { functions }))).toBe('the variable "cfg" is not set');
});

test('in JUEL, `connector` is `execution` unless a variable or a bean has that name', () => {
  const compiled = compilation();
  const source = '${connector.setVariable("b", connector.getVariable("a"))}';
  const variables = { a: 1, connector: [1] };
  const plain = { a: 1 };

  compileJuel(source, compiled)(environmentOf(plain));
  juel('${connector.add(2)}', variables);

  expect(plain).toEqual({ a: 1, b: 1 });
  expect(variables.connector).toEqual([1, 2]);
  expect([...compiled.functions]).toEqual([]);
  expect(parseBeanCall(source, compiled)).toBeUndefined();
  expect(parseBeanCall('${connector.send()}', compiled)).toMatchObject({ name: 'connector.send' });
  expect(juel('${connector.send()}', {}, { functions: { 'connector.send': () => 3 } })).toBe(3);
});

test('compiling reports the names that are not built in', () => {
  const compiled = compilation();

  compileJuel('${a(ns:b(now())) + c.d(list.size(), execution.other(), x.y.z())}', compiled);

  expect([...compiled.functions].sort()).toEqual(['a', 'c.d', 'ns:b']);
});

test('a function gets copies, and its result becomes JSON', () => {
  const list = [1];

  expect(call((items: number[]) => ({ size: items.push(2), at: new Date(0), no: undefined }), list)).toEqual({
    size: 2,
    at: '1970-01-01T00:00:00.000Z',
    no: null,
  });
  expect(list).toEqual([1]);
  expect(call(() => {})).toBeNull();
});

test('a function that fails says what to do, and gives no value away', () => {
  const circular: unknown[] = [];
  circular.push(circular);

  expect(failureOf(() => juel('${fees.total()}'))).toBe(
    'the function "fees.total" is not among the `functions` in caseline.config.ts',
  );
  expect(failureOf(() => call(() => Promise.reject(new Error())))).toMatch(/returned a promise; make it synchronous/);
  expect(failureOf(() => call(() => new Map()))).toMatch(/not data; return plain objects/);
  expect(failureOf(() => call(() => circular))).toMatch(/nested more than/);
  expect(failureOf(() => call((secret: string) => BigInt(secret), 'secret'))).toBe(
    'the function "f" threw SyntaxError',
  );
});

test('a BpmnError passes through', () => {
  const refuse = () => {
    throw new BpmnError('REFUSED');
  };

  expect(() => call(refuse)).toThrow(BpmnError);
});

test('a bean call gives its name and arguments, and reports only the calls inside them', () => {
  const compiled = compilation();

  const bean = parseBeanCall('#{mailer.send(execution, twice(n))}', compiled);

  const environment = environmentOf({ n: 2 }, { functions: { twice: (n: number) => 2 * n } });
  expect(bean).toMatchObject({ name: 'mailer.send', isCall: true, isBuiltInMethod: false });
  expect(bean?.arguments.map((argument) => argument(environment))).toMatchObject([
    { caseId: 'case-1', businessKey: 'B-7', elementId: 'review', eventName: 'start' },
    4,
  ]);
  expect([...compiled.functions]).toEqual(['twice']);
  expect(parseBeanCall('${mailer}', compiled)).toMatchObject({ name: 'mailer', arguments: [], isCall: false });
  expect(parseBeanCall('${list.size()}', compiled)).toMatchObject({ isBuiltInMethod: true });
});

test.each([
  'mailer',
  '${true}',
  '${execution.getId()}',
  '${task}',
  '${a.b}',
  '${a.b().c()}',
  '${a.b()}!',
  '${f()}',
  '${a.',
])('%s is no bean call', (source) => expect(parseBeanCall(source, compilation())).toBeUndefined());
