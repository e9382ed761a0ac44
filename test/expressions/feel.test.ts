import { expect, test } from 'vitest';
import { compileFeel } from '../../engine/expressions/feel.js';
import { BpmnError } from '../../engine/handler-errors.js';
import type { Json } from '../../engine/json.js';
import { compilation, environmentOf, evaluator, failureOf } from './environment.js';

const feel = evaluator(compileFeel);

const dossier = {
  count: 2,
  name: ' Ada ',
  'post-code': '1011',
  lines: [
    { sku: 'a-1', price: 5, paid: true },
    { sku: 'b-2', price: 20, paid: false },
  ],
};

test.each<[string, Json]>([
  ['count(lines) = count', true],
  ['[is defined(name), is defined(other), is defined(sum), is defined(name.first)]', [true, false, false, false]],
  ['get or else(other, 1) + get or else(default: 5, value: count)', 3],
  ['[is empty([]), is empty(lines), is blank(" "), trim(name), trim(count)]', [true, false, true, 'Ada', null]],
  ['to json({a: [1, date("2030-01-01")]})', '{"a":[1,"2030-01-01"]}'],
  ['[from json("{\\"a\\": 1}").a, from json("{")]', [1, null]],
  ['from base64(to base64("Zoë")) + to base64("a")', 'ZoëYQ=='],
  ['extract("a1 b22", "[0-9]+")', ['1', '22']],
  ['replace("a-b", "(a)\\-(B)", "$2$1", "i")', 'ba'],
  ['[split("a;b;", ";"), matches("foobar", "^fo*b")]', [['a', 'b', ''], true]],
  ['string join(lines.sku, ", ", "[", "]")', '[a-1, b-2]'],
  ['[duplicate values([1, 2, 1, 1]), partition([1, 2, 3], 2), median(9, 100, 10)]', [[1], [[1, 2], [3]], 10]],
  ['get value({a: {b: 1}}, ["a", "b"])', 1],
  ['assert(count, count > 0)', 2],
  ['last day of month(date("2030-02-03"))', '2030-02-28'],
  ['date and time(@"2030-07-01T12:00:00Z", "Europe/Paris")', '2030-07-01T14:00:00+02:00'],
  ['date and time(date("2030-07-01"), time("12:00:00"))', '2030-07-01T12:00:00'],
  ['"one\ntwo" + /* why */ "!" // done', 'one\ntwo!'],
  ['`post-code` + name', '1011 Ada '],
  ['count - count - count * count + count', -2],
  ['lines[price > count + count + 1].sku', ['b-2']],
  ['[lines[starts with(sku, "a")].price, lines[item.paid].price, lines[count(lines)].price]', [[5], [5], 20]],
  ['{twice: function(n) n + n, count: count(lines), result: twice(count)}.result', 4],
  ['sort([1, 3, 2], function(a, b) a > b)', [3, 2, 1]],
  ['index of([1, 2], 2)', [2]],
  ['string length(name) + number("1")', 6],
  ['for i in 1..count return i + i', [2, 4]],
  ['[for i in 2..0 return i, for i in [1..3) return i, for i in other return i]', [[2, 1, 0], [1, 2], null]],
  ['some line in lines satisfies line.price > 10 and (every n in [] satisfies false)', true],
  ['insert before([1], 1, 0)', [0, 1]],
  ['if not(count in [1..3]) then "out" else "in"', 'in'],
  [
    '[1e3, 1E3, 1e+3, 2e-1, -1e3, - 1e3, 1.5e3, .5, 2 -1, count - 1e1]',
    [1000, 1000, 1000, 0.2, -1000, -1000, 1500, 0.5, 1, -8],
  ],
  ['years and months duration(date("2000-05-01"), date("2026-01-05"))', 'P25Y8M'],
  ['years and months duration(from: @"2026-01-05T10:00:00", to: date("2000-05-06"))', '-P25Y7M'],
  ['years and months duration(date("2030-06-01"), date("2030-07-31"))', 'P1M'],
  ['[years and months duration(@"2030-01-31", @"2030-02-28"), years and months duration(1, 2)]', ['P0M', null]],
  ['["500" > 100, 1 <= "2", "2020-01-01" < today(), true >= false, other < 1, [1] < 2]', Array(6).fill(null)],
  ['[@"P1M" > @"P1D", today() < now(), "3" between 1 and 5, 3 between 1 and "5"]', Array(4).fill(null)],
  ['[1 < count, count <= 2, "b" > "a", @"PT1H" >= @"PT60M", date("2020-01-01") < today()]', Array(5).fill(true)],
  [
    '[count < 2, count > 2, 3 <= count, count between 3 and 5, count between 1 and 2]',
    [false, false, false, false, true],
  ],
  ['@"2030-01-01T12:00:00+02:00" < @"2030-01-01T11:00:00Z"', true],
  ['[[1, "7", 9, 0][item >= 1], lines[price between 1 and 9].sku, [1, 5][> 2]]', [[1, 9], ['a-1'], [5]]],
  ['if count > 1 and count < 3 or count >= 9 then count * 2 > 3 else 0', true],
  [
    '[cycle(3, duration("PT1H")), cycle(duration("PT1H")), cycle(count, @"P1M"), cycle(3)]',
    ['R3/PT1H', 'R/PT1H', 'R2/P1M', null],
  ],
  [
    '[put({a: 1}, "b", 2), put all({a: 1}, {a: 2, b: 3}), put all([{a: 1}]), put(1, "a", 1)]',
    [{ a: 1, b: 2 }, { a: 2, b: 3 }, { a: 1 }, null],
  ],
  ['[and([true, false]), or([true, false]), and(lines.paid) or (or(lines.paid) and (true))]', [false, true, true]],
  ['if true and or([true]) then "and(" else ", or("', 'and('],
  [
    '[count * @"PT45M", duration("P1D") * 1.5, -7 * @"P2M", name * 2, @"P1D" * @"P1D"]',
    ['PT1H30M', 'P1DT12H', '-P1Y2M', null, null],
  ],
  ['[1 + count * 3 ** 2, -count * 2, 12 / count * 3, lines[count * 1].sku]', [19, -4, 18, 'b-2']],
  [
    '[min(@"2030-02-01", @"2030-01-01"), max([@"P1D", @"PT25H"]), max(lines.price), min(3)]',
    ['2030-01-01', 'P1DT1H', 20, 3],
  ],
  ['[min([]), max(1, "2"), min([1, null]), max(list: [1, 2])]', [null, null, null, 2]],
  [
    '[@"PT2H" / 2, @"PT2H" / @"PT1H", @"P1Y" / 4, @"P1Y" / @"P1D", @"P1D" / 0, 1 / 0]',
    ['PT1H', 2, 'P3M', null, null, null],
  ],
  [
    '[floor(1.15, 2), ceiling(1.1, 2), round up(1.1, 2), round half up(1.005, 2), round down(-1.159, 2)]',
    [1.15, 1.1, 1.1, 1.01, -1.15],
  ],
  [
    '[decimal(2.665, 2), decimal(-3.5, 0), round half down(2.5, 0), floor(-1.5), decimal(1250, -2), decimal(1)]',
    [2.66, -4, 2, -2, 1200, null],
  ],
  [
    '[list contains([@"2030-01-01"], @"2030-01-01"), list contains([1], "1"), index of([{a: 1}, 2], {a: 1})]',
    [true, false, [1]],
  ],
  ['[-@"P1D", -count, -name, -count ** 2, 12 / count / 3, lines[count / 2].sku]', ['-P1D', -2, null, 4, 2, 'a-1']],
  ['[@"2030-01-02" + @"PT36H", @"2030-01-02" - @"PT1M", @"10:00:00" + @"P1M"]', ['2030-01-03', '2030-01-01', null]],
  [
    '[@"2030-01-02T10:00:00+01:00" - @"2030-01-02", now() - @"2030-01-01T00:00:00", today() - @"10:00:00"]',
    ['PT9H', null, null],
  ],
  [
    '[during(5, [1..5)), starts([1..3], [1..5]), finished by([1..5], 5), overlaps before([1..3], [3..5])]',
    [false, true, true, true],
  ],
  ['[@"P1Y" instance of years and months duration, if true then 1 else date("-2030-01-01")]', [true, 1]],
])('%s', (source, value) => {
  expect(feel(source, dossier)).toEqual(value);
});

test('the clock, the zone and chance are those of the environment', () => {
  expect(feel('[now(), today(), now() - @"2030-01-31T23:00:00Z"]', {}, { timeZone: 'Europe/Berlin' })).toEqual([
    '2030-02-01T00:30:00+01:00',
    '2030-02-01',
    'PT30M',
  ]);
  expect(feel('now()')).toBe('2030-01-31T23:30:00Z');
  expect(feel('uuid()')).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  expect(feel('uuid()')).toBe(feel('uuid()'));
  expect(feel('uuid() = uuid()')).toBe(false);
});

test("it calls the project's functions", () => {
  const compiled = compilation();
  const refuse = () => {
    throw new BpmnError('REFUSED');
  };
  const functions = { twice: (n: number) => 2 * n, 'fees.total': (a: number, b: number) => a + b, refuse };

  const expression = compileFeel('fees.total(twice(abs(n)), 1)', compiled);

  expect(expression(environmentOf({ n: -2 }, { functions }))).toBe(5);
  expect([...compiled.functions]).toEqual(['fees.total', 'twice']);
  expect(() => feel('refuse()', {}, { functions })).toThrow(BpmnError);
});

const doubling = (first: string, twice: (name: string) => string) =>
  `{a0: ${first}, ${Array.from({ length: 40 }, (_, n) => `a${n + 1}: ${twice(`a${n}`)}`).join(', ')}}.a40`;

test.each([
  ['for i in 1..1000000000 return i', /more than 128 MB/],
  ['for i in 1..1000, j in 1..1000 return i', /more than 128 MB/],
  ['{many: for i in 1..9000 return i, all: for i in many return reverse(many)}', /more than 128 MB/],
  ['count == 1', /^FEEL has no "=="; write "=" near character 7$/],
  ['lines[sku === "a"]', /write "="/],
  ['count <> 1', /write "!="/],
  ['count +', /not valid FEEL near character 8/],
  ['assert(name, false, name)', /^the condition of its "assert" does not hold$/],
  ['function(a) a', /where data is needed/],
  ['{f: function(n) f(n), r: f(1)}.r + {g: function(g) g(g), r: g(g)}.r', /recursed too deeply/],
  ['{"__proto__": lines}', /cannot use the name __proto__/],
  [doubling('"ab"', (name) => `${name} + ${name}`), /more than 1000000/],
  [doubling('[name]', (name) => `concatenate(${name}, ${name})`), /more than 1000000/],
  [doubling('name', (name) => `[${name}, ${name}]`), /more than 1000000/],
  [doubling('name', (name) => `replace(${name}, "", ${name})`), /more than 1000000/],
])('failure %#', (source, message) => {
  expect(failureOf(() => feel(source, dossier))).toMatch(message);
});

test.each([
  '{f: function(n) if n = 0 then 0 else f(n - 1) + f(n - 1), r: f(60)}.r',
  `matches("${'a'.repeat(60)}!", "^(a+)+$")`,
])('%s is stopped', (source) => {
  expect(failureOf(() => feel(source, {}, { limitMs: 30 }))).toBe(
    'it was stopped at the time limit of 30 ms, which all the expressions of one step or file share',
  );
});

test.each([
  'process',
  'lines[1].constructor',
  'lines[1].__proto__',
  'abs.prototype',
  'get value(lines[1], "__proto__")',
  '(function() 1).fn.prototype',
  'now().value.constructor',
])('%s reaches nothing', (source) => {
  expect(feel(source, dossier)).toBeNull();
});
