import { beforeAll, describe, expect, test } from 'vitest';
import { UnknownVariable } from '../../engine/expressions/expression.js';
import { compileJavaScript, loadSandbox } from '../../engine/expressions/javascript/compile.js';
import { BpmnError } from '../../engine/handler-errors.js';
import type { Json } from '../../engine/json.js';
import { compilation, evaluator, failureOf, openTask } from './environment.js';

const script = evaluator(compileJavaScript);

const dossier = () => ({ count: 7, name: 'Zoë 😀', tags: ['red', 'green'], order: { id: 4, lines: [{ sku: 'a' }] } });

beforeAll(loadSandbox);

test.each<[string, Json]>([
  ['var count = count + 1; if (count > 7) { name } else { 0 }', 'Zoë 😀'],
  ['let name = 1; function tags() {}; name', 1],
  ['var unused = 1', null],
  [
    '({ at: new Date(0), kinds: new Set(tags), node: S("[1]") })',
    { at: '1970-01-01T00:00:00.000Z', kinds: ['red', 'green'], node: [1] },
  ],
  ['typeof other + typeof task + typeof order.size', 'undefinedundefinedundefined'],
  ['print("a"); console.log("b"); java.lang.System.out.println("c"); execution.getVariable("other")', null],
  ['execution.businessKey + execution.getCurrentActivityId()', 'B-7review'],
  [
    '[name.equals("x"), name.contains("ë"), tags.size(), tags.get(1), tags.contains("red")]',
    [false, true, 2, 'green', true],
  ],
  ['S(\'{"a":[1,2]}\').prop("a").elements().map((node) => node.value())', [1, 2]],
  ['var node = JSON("{}"); node.prop("a", { b: 1 }); node.prop("a").prop("c", 2); "" + node', '{"a":{"b":1,"c":2}}'],
  ['order.prop("lines").append(1); order.put("id", 5); order', { id: 5, lines: [{ sku: 'a' }, 1] }],
  ['JSON.parse(execution.getVariable("order")).id', 4],
  [
    'var list = new (Java.type("java.util.ArrayList"))(); list.add(new java.util.HashMap()); list[0].put("a", 1); list',
    [{ a: 1 }],
  ],
  ['try { execution.other() } catch (error) { error.message }', '"execution" has no method "other"'],
])('%s', (source, value) => {
  expect(script(source, dossier())).toEqual(value);
});

test('only execution changes variables, and globals follow it', () => {
  const variables = dossier();

  const seen = script(
    'tags.push("blue"); name = "x"; execution.setVariable("count", count + 1); execution.setVariable("at", new Date()); [count, at]',
    variables,
  );

  expect(seen).toEqual([8, '2030-01-31T23:30:00.000Z']);
  expect(variables).toEqual({ ...dossier(), count: 8, at: '2030-01-31T23:30:00.000Z' });
});

test('a task listener changes its task', () => {
  const task = openTask();

  const day = script(
    'task.assignee = "ada"; task.setDueDate(new Date(2030, 1, 5)); new Date(task.dueDate).getDate()',
    {},
    { task },
  );

  expect(day).toBe(5);
  expect(task).toMatchObject({ assignee: 'ada', dueAt: Date.parse('2030-02-05') });
});

test("it calls the project's functions", () => {
  const functions = { twice: (n: number) => 2 * n, 'fees.total': (list: number[]) => list.length };

  expect(script('twice(fees.total([1, 2, 3]))', {}, { functions })).toBe(6);
});

test('the clock, the zone and chance are those of the environment', () => {
  const source = `var date = new Date(); var winter = [date.getDate(), date.getHours(), date.getTimezoneOffset()];
    date.setMonth(6);
    [Date.now(), winter, date, String(date), new Date('2030-07-01T12:00:00'), new Date('2030-07-01'), new Date('July 1, 2030')]`;

  expect(script(source, {}, { timeZone: 'Europe/Berlin' })).toEqual([
    Date.parse('2030-01-31T23:30Z'),
    [1, 0, -60],
    '2030-06-30T22:30:00.000Z',
    'Mon Jul 01 2030 00:30:00 GMT+0200',
    '2030-07-01T10:00:00.000Z',
    '2030-07-01T00:00:00.000Z',
    '2030-06-30T22:00:00.000Z',
  ]);
  expect(script('[Math.random(), Math.random()]')).toEqual([48271 / 2147483647, 182605794 / 2147483647]);
});

test.each(['BpmnError', 'org.camunda.bpm.engine.delegate.BpmnError'])('throwing a %s throws ours', (type) => {
  const run = () => script(`throw new ${type}('LATE', 'by ' + count)`, dossier());

  expect(run).toThrow(BpmnError);
  expect(run).toThrow(expect.objectContaining({ code: 'LATE', message: 'by 7' }));
});

test('a syntax error is found without running the script', () => {
  expect(failureOf(() => compileJavaScript('while (true);\nvar = 1', compilation()))).toBe(
    'it is not valid JavaScript on line 2: variable name expected',
  );
});

test.each([
  ['\nthrow new Error("No stock")', 'it threw Error on line 2: No stock'],
  ['throw new Error("Unknown: " + name)', 'it threw Error on line 1'],
  ['throw name', 'it threw an error'],
  ['order.payer.city', "it threw TypeError on line 1: cannot read property 'city' of undefined"],
  ['order.payer[name]', 'it threw TypeError on line 1'],
  ['S(name)', 'it gave Spin something that is not JSON'],
  ['execution.setVariable("a", 0 / 0)', 'it threw RangeError on line 1: a number is not finite'],
  ['(async () => 1)()', 'its result is not data'],
  ['order.self = order', 'its result is not data'],
])('%s fails without giving a value away', (source, message) => {
  expect(failureOf(() => script(source, dossier()))).toBe(message);
});

test('a variable that is not set has an error of its own', () => {
  expect(() => script('other > 1')).toThrow(UnknownVariable);
});

describe('the sandbox', () => {
  test('nothing passes from one run to the next', () => {
    script(
      'var kept = name; Object.prototype.kept = name; Array.prototype.size = null; Promise.resolve().then(() => 1); 0',
      dossier(),
    );

    expect(script('[typeof kept, typeof name, typeof {}.kept, [1].size()]')).toEqual([
      'undefined',
      'undefined',
      'undefined',
      1,
    ]);
    expect('kept' in {}).toBe(false);
  });

  test('the host is out of reach', () => {
    const probe = 'return [typeof process, typeof require, typeof fetch, typeof std, typeof host].join()';

    expect(script(`execution.getVariable.constructor('${probe}')()`)).toBe(Array(5).fill('undefined').join());
    expect(failureOf(() => script('execution.constructor()'))).toBe('"execution" has no method "constructor"');
  });

  test.each([
    'while (true);',
    'for (;;) try { while (true) execution.setVariable("a", 1) } catch (error) {}',
    '/(a+)+b/.test("a".repeat(60))',
    'Array(2 ** 32 - 1).lastIndexOf(1)',
    '({ toJSON() { while (true); } })',
  ])('%s is stopped', (source) => {
    expect(failureOf(() => script(source, {}, { limitMs: 50 }))).toBe(
      'it was stopped at the time limit of 50 ms, which all the expressions of one step or file share',
    );
    expect(script('count', dossier())).toBe(7);
  });

  test.each([
    ['var all = []; while (true) all.push("a".repeat(1e5) + all.length)', /out of memory/],
    ['var head; while (true) head = { head }', /out of memory/],
    ['var all = []; try { while (true) all.push([]) } catch (error) {}; execution.getVariables()', /out of memory/],
    ['var text = "a"; while (true) text += text', /out of memory/],
    ['function again() { again() }; again()', /recursed too deeply/],
    ['function again() { execution.getVariables(); [1].map(again) }; again()', /recursed too deeply/],
    ['JSON.parse("[".repeat(1e5))', /recursed too deeply/],
    [`${'['.repeat(50_000)}`, /recursed too deeply|stack overflow/],
    ['"a".repeat(2e6)', /more than 1000000/],
    ['execution.setVariable("a", "a".repeat(2e6))', /more than 1000000/],
  ])('it survives runaway %#', (source, message) => {
    expect(failureOf(() => script(source, dossier()))).toMatch(message);
    expect(script('count', dossier())).toBe(7);
  });

  test('being stopped deep in the stack, again and again, leaves the stack whole', () => {
    const depth = () => script('var n = 0; function down() { n++; down() }; try { down() } catch (error) {}; n');
    const before = depth();

    for (let run = 0; run < 10; run++) {
      failureOf(() => script('(function down(n) { while (n === 0); down(n - 1) })(200)', {}, { limitMs: 1 }));
    }

    expect(depth()).toBe(before);
    expect(before).toBeGreaterThan(400);
  });
});

test.each<[string, string[]]>([
  ['var name = user.lastname(id); if (ok) { process\n  .setStatus(name) }', ['user.lastname', 'process.setStatus']],
  ['`a.no() ${user.firstname("b.no()")}`; [...app?.roles()]', ['user.firstname', 'app.roles']],
  ['// a.no()\n/* b.no() */ "c.no()" + \'http://d\' + /["]e.no()/.test(x) / f.yes() / 2', ['f.yes']],
  ['var a, b; let c = 1, d = 2; const { e } = x; g = 1; a.no(b.no(), c.no(), d.no(), e.no(), g.no())', []],
  ['function f(a, b) { b.no() }; x.map((c) => c.no()).map(d => d.no()); try {} catch (e) { e.no() }', []],
  ['Math.max(1); execution.getId(); connector.getVariable("a"); a.b.no(); java.util.UUID.randomUUID()', []],
  ['name.padStart(2); tags.push(1); due.getFullYear(); n.toFixed(); order.prop("a"); tags.size()', []],
])('compiling reports the beans that a script calls: %#', (source, names) => {
  const compiled = compilation();

  compileJavaScript(source, compiled);

  expect([...compiled.functions]).toEqual(names);
});

test('a method that a bean lacks is named', () => {
  const functions = { 'user.firstname': () => 'Ada' };

  expect(failureOf(() => script('user.firstname() + user.lastname()', {}, { functions }))).toBe(
    'the function "user.lastname" is not among the `functions` in caseline.config.ts',
  );
});

test('`connector` is `execution` unless a variable or a bean has that name', () => {
  expect(script('connector.setVariable("b", connector.getVariable("a") + 1); b', { a: 1 })).toBe(2);
  expect(script('connector', { connector: 'http' })).toBe('http');
  expect(script('connector.send()', {}, { functions: { 'connector.send': () => 3 } })).toBe(3);
});
