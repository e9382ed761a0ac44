import { describe, expect, test } from 'vitest';
import { UnknownVariable } from '../../engine/expressions/expression.js';
import { compileJuel, splitAtCommas } from '../../engine/expressions/juel/compile.js';
import type { Json } from '../../engine/json.js';
import { evaluator, failureOf, openTask } from './environment.js';

const juel = evaluator(compileJuel);

const dossier = () => ({
  count: 7,
  flag: 'true',
  nothing: null,
  name: 'Ada Lovelace',
  tags: ['red', 'green', 'red'],
  order: { id: 4, lines: [{ sku: 'a' }, { sku: 'b' }], note: null },
  text: '{"a":{"b":[1,"two",null]}}',
  due: '2030-02-01T12:00:00.000Z',
});

test.each<[string, Json]>([
  ['plain text', 'plain text'],
  ['${order.getId()}', 4],
  ['', ''],
  ['#{count} of ${14 / 2}${nothing}', '7 of 7.0'],
  ["${flag == true && count == '7'}", true],
  ['${count > 5 ? name : now()}', 'Ada Lovelace'],
  ['${tags} ${order.lines[0]}', '[red, green, red] {sku=a}'],
  ['${name.substring(4).toUpperCase()}', 'LOVELACE'],
  ["${name['length']()}", 12],
  ["${'abc'.hashCode()}", 96354],
  ["${name.replace('a', '$&')}", 'Ad$& Lovel$&ce'],
  ["${name.replaceAll('(\\\\w+) (?<last>\\\\w+)', '${last}, $1')}", 'Lovelace, Ada'],
  ["${name.replaceFirst('(?i)A', '_')}", '_da Lovelace'],
  ["${name.matches('Ada|x')}", false],
  ["${'a-b@c'.matches('[\\\\w-.]+\\\\@\\\\p{Alpha}')}", true],
  ["${'a.b'.split('\\\\Q.\\\\E')}", ['a', 'b']],
  ["${'a,b,,'.split(',')}", ['a', 'b']],
  ["${'a,b,,'.split(',', -1)}", ['a', 'b', '', '']],
  ["${'a,b,c'.split(',', 2)}", ['a', 'b,c']],
  ["${'abc'.split('')}", ['a', 'b', 'c']],
  ["${''.split(',')}", ['']],
  ['${count.doubleValue().toString()}', '7.0'],
  ['${tags.subList(1, 3)}', ['green', 'red']],
  ['${tags.containsAll(tags.subList(0, 2))}', true],
  ['${order.keySet()}', ['id', 'lines', 'note']],
  ["${order.getOrDefault('note', 1)}", null],
  ["${S(text).prop('a').prop('b').elements()[1].stringValue()}", 'two'],
  ["${JSON(text).prop('a').prop('b').elements().get(2).isNull()}", true],
  ["${S(text).jsonPath('$.a.b[0]').numberValue()}", 1],
  ["${S('{}').prop('a', count).prop('b', tags[0]).toString()}", '{"a":7,"b":"red"}'],
  ['${S(text)}', { a: { b: [1, 'two', null] } }],
  ["${order.prop('lines').elements().size()}", 2],
  ["${order.hasProp('note') && !order.hasProp('toString')}", true],
  ['${now()}', '2030-01-31T23:30:00.000Z'],
  ['${dateTime().plusMonths(1).toDate()}', '2030-02-28T23:30:00.000Z'],
  ['${dateTime().withDayOfWeek(1).withTime(9, 0, 0, 0)}', '2030-01-28T09:00:00.000Z'],
  ["${dateTime().toString('EEE d MMMM yy \\'at\\' hh:mm a')}", 'Thu 31 January 30 at 11:30 PM'],
  ['${due > now() && due.after(now()) && due.compareTo(now()) == 1}', true],
  ['${due.time - now().time}', 45_000_000],
  ["${due.plusDays(1).toString('dd.MM.yyyy')}", '02.02.2030'],
  ['${execution.processBusinessKey}/${execution.getProcessInstanceId()}', 'B-7/case-1'],
  ['${execution.currentActivityId} ${execution.eventName} ${execution.processInstance.id}', 'review start case-1'],
  ["${execution.hasVariable('nothing') && !execution.hasVariable('other')}", true],
])('%s', (source, value) => {
  expect(juel(source, dossier())).toEqual(value);
});

test.each([
  ['${count +}', 'it is not valid JUEL near character 10'],
  ['${name + 1}', 'it met a string that cannot be read as a number'],
  ['${name.shout()}', 'a string has no method "shout"'],
  ['${nothing.size()}', 'null has no method "size"'],
  ['${name[name]}', 'a string has no such property'],
  ['${name.substring(99)}', '"substring" was given a position that is out of range'],
  ['${name.trim(1)}', '"trim" was given too many arguments'],
  ['${name.concat(nothing)}', '"concat" was given null where it needs a string'],
  ["${name.matches('(')}", 'it met a regular expression that is not valid, or not supported'],
  ['${S(name)}', 'it gave Spin something that is not JSON'],
  ["${order.prop('id').stringValue()}", 'it met a JSON node that holds a number, not a string'],
  ['${dateTime().withMonthOfYear(13)}', '"withMonthOfYear" was given a value that is out of range'],
  ['${dateTime().plusYears(999999)}', '"plusYears" was given a value that is out of range'],
  ['${execution.processEngineServices}', '"execution" has no property "processEngineServices"'],
  ['${execution[3.0]}', '"execution" has no property "3.0"'],
  ["${name.split(' ').add(1)}", '"add" can change only a variable, or a part of one'],
])('%s fails: %s', (source, message) => {
  expect(failureOf(() => juel(source, dossier()))).toBe(message);
});

test('a variable that is not set has an error of its own', () => {
  expect(() => juel('${other > 1}')).toThrow(UnknownVariable);
  expect(() => juel('${other.size()}')).toThrow(UnknownVariable);
});

test('dates follow the zone of the environment, across a change of the clocks', () => {
  const inBerlin = (source: string) => juel(source, { day: '2030-03-30' }, { timeZone: 'Europe/Berlin' });

  expect(inBerlin('${dateTime().toString()}')).toBe('2030-02-01T00:30:00.000+01:00');
  expect(inBerlin('${day.plusDays(2)}')).toBe('2030-03-31T22:00:00.000Z');
});

test('execution sets and removes variables', () => {
  const [root, locals] = [{ old: 1, kept: 2 }, { mine: 1 }];

  juel(
    "${execution.setVariable('mine', 2.0)}${execution.setVariableLocal('at', now())}${execution.setVariable('new', S('[1]'))}" +
      "${execution.removeVariable('old')}${execution.removeVariableLocal('kept')}",
    root,
    { locals },
  );

  expect({ root, locals }).toEqual({
    root: { kept: 2, new: [1] },
    locals: { mine: 2, at: '2030-01-31T23:30:00.000Z' },
  });
});

test('a method that changes its receiver sets the variable, and leaves the old value alone', () => {
  const before = dossier();
  const variables = { ...before };

  juel(
    "${tags.add('blue')}${order.lines[0].put('n', 1)}${execution.getVariable('order').prop('lines').removeAt(-1)}",
    variables,
  );

  expect(variables.tags).toEqual(['red', 'green', 'red', 'blue']);
  expect(variables.order.lines).toEqual([{ sku: 'a', n: 1 }]);
  expect(before).toEqual(dossier());
});

test('task reads and changes the task in a listener, and is a variable elsewhere', () => {
  const task = openTask();

  const text = juel(
    "${task.setAssignee(name)}${task.addCandidateGroups(tags)}${task.setDueDate(due)}${task.name} ${task.dueDate.dayOfMonth} ${task.getVariable('count')}",
    dossier(),
    { task },
  );

  expect(text).toBe('Review 1 7');
  expect(task).toMatchObject({
    assignee: 'Ada Lovelace',
    candidateGroups: ['clerks', 'red', 'green'],
    dueAt: Date.parse('2030-02-01T12:00Z'),
  });
  expect(juel('${task.id}', { task: { id: 5 } })).toBe(5);
});

test('commas inside an expression do not split a list', () => {
  expect(splitAtCommas("a, ${f(1, ',')} ,b")).toEqual(['a', "${f(1, ',')}", 'b']);
});

describe('limits', () => {
  test('a regular expression that runs away is stopped', () => {
    const runaway = () => juel("${text.matches('(a+)+b')}", { text: 'a'.repeat(60) }, { limitMs: 30 });

    expect(failureOf(runaway)).toBe(
      'it was stopped at the time limit of 30 ms, which all the expressions of one step or file share',
    );
  });

  test.each([
    '${text.repeat(2000000000)}',
    "${text.replace('', text)}",
    "${text.replaceAll('a', text)}",
    '${text.repeat(400).concat(text.repeat(400))}',
    '${text.repeat(400)}${text.repeat(400)}',
    '${list.add(list)}'.repeat(40),
    "${execution.setVariable('a', execution.variables)}${execution.setVariable('b', execution.variables)}".repeat(30),
  ])('growth is bounded: %#', (source) => {
    expect(failureOf(() => juel(source, { text: 'a'.repeat(2000), list: [1] }))).toMatch(/more than 1000000/);
  });

  test('an expression too deep or too long for the stack is refused', () => {
    expect(failureOf(() => juel(`\${${'('.repeat(5000)}1${')'.repeat(5000)}}`))).toMatch(/nested more than 100/);
    expect(failureOf(() => juel(`\${1${' + 1'.repeat(50_000)}}`))).toMatch(/more than 4000/);
    expect(juel(`\${1${' + 1'.repeat(1900)}}`)).toBe(1901);
  });

  test('no prototype is in reach', () => {
    const variables = dossier();

    expect(juel("${order.constructor}${order['__proto__']}${order.get('toString')}", variables)).toBe('');
    for (const source of [
      'name.constructor',
      'order.constructor()',
      'execution.environment',
      'now().class',
      'process',
    ]) {
      expect(failureOf(() => juel(`\${${source}}`, variables))).toMatch(/has no|not set/);
    }
    juel("${order.put('__proto__', order)}", variables);
    expect(Object.getPrototypeOf(variables.order)).toBe(Object.prototype);
  });
});
