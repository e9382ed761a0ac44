import { describe, expect, test } from 'vitest';
import { type Json, readModelFile, readModels, type Variables } from '../../engine/index.js';
import { tag, text } from '../engine/model-builder.js';
import { environmentOf, type Options } from '../expressions/environment.js';
import { cell, type Dialect, decision, decisionsIn, dmn, literal, requires, table, variable } from './dmn-builder.js';

/** Evaluates the last decision. */
async function decide(dialect: Dialect, elements: string[], variables: Variables = {}, options?: Options) {
  return (await decisionsIn(dmn(dialect, ...elements))).at(-1).evaluate(environmentOf(variables, options));
}

const only = (dialect: Dialect, logic: string, variables?: Variables, options?: Options) =>
  decide(dialect, [decision('d', logic)], variables, options);

describe('hit policies', () => {
  const ranked = cell('outputValues', '30, 10, 20');
  const fees = (policy: string, more = '') =>
    table(policy, ['n'], [['fee', {}, ranked + more]], ['> 0', '10'], ['> 1', '10'], ['> 2', '20'], ['> 3', '30']);

  test.each<[string, number, Json, number[]]>([
    ['UNIQUE', 1, 10, [1]],
    ['UNIQUE', 0, null, []],
    ['ANY', 2, 10, [1, 2]],
    ['FIRST', 4, 10, [1]],
    ['PRIORITY', 3, 10, [1]],
    ['PRIORITY', 4, 30, [4]],
    ['RULE ORDER', 4, [10, 10, 20, 30], [1, 2, 3, 4]],
    ['OUTPUT ORDER', 4, [30, 10, 10, 20], [4, 1, 2, 3]],
    ['COLLECT', 1, [10], [1]],
    ['COLLECT', 0, [], []],
    ['COLLECT SUM', 3, 40, [1, 2, 3]],
    ['COLLECT SUM', 0, null, []],
    ['COLLECT MIN', 4, 10, [1, 2, 3, 4]],
    ['COLLECT MAX', 4, 30, [1, 2, 3, 4]],
    ['COLLECT COUNT', 3, 2, [1, 2, 3]],
    ['COLLECT COUNT', 0, 0, []],
  ])('%s of %d', async (policy, n, value, matchedRules) => {
    expect(await only('standard', fees(policy), { n })).toMatchObject({
      value,
      matches: [{ decisionId: 'd', matchedRules }],
    });
  });

  test('the Camundas count equal outputs too, and Camunda 8 gives null for no hits', async () => {
    expect((await only('camunda7', fees('COLLECT COUNT'), { n: 3 })).rows).toEqual([{ fee: 3 }]);
    expect((await only('camunda8', fees('COLLECT'), { n: 0 })).value).toBeNull();
  });

  test('a default output is given where no rule matches', async () => {
    const decided = await only('standard', fees('UNIQUE', cell('defaultOutputEntry', '20')), { n: 0 });
    expect(decided).toEqual({ value: 20, rows: [{ fee: 20 }], matches: [{ decisionId: 'd', matchedRules: [] }] });
  });

  test.each([
    ['UNIQUE', 'in "d", rules 1 and 2 both match, which the hit policy UNIQUE forbids'],
    ['ANY', 'in "d", rules 1 and 3 both match with different outputs'],
  ])('a breach of %s fails', async (policy, message) => {
    await expect(only('standard', fees(policy), { n: 3 })).rejects.toThrow(message);
  });

  test("an empty output is null in the value, and is left out of Camunda 7's row", async () => {
    const { value, rows } = await only('camunda7', table('FIRST', [], ['a', 'b'], ['1', '']));
    expect([value, rows]).toEqual([{ a: 1, b: null }, [{ a: 1 }]]);
  });
});

const VALUES = [null, 5, 'a', true, false];

test.each<[string, Json[]]>([
  ['-', VALUES],
  ['', VALUES],
  ['5', [5]],
  ['"b", "a"', ['a']],
  ['null', [null]],
  ['false', [false]],
  ['not("b")', [null, 'a']],
  ['not(null)', [5, 'a', true, false]],
  ['not(< 3)', [5]],
  ['<= limit', [5]],
  ['[1..5[, ]5..9]', []],
  ['(1..limit]', [5]],
  ['[5, "a"]', [5, 'a']],
  ['? > 1 and ? < 9', [5]],
  ['starts with(cellInput, "a")', ['a']],
  ['limit > 1', VALUES],
  ['limit', [5]],
  ['juel: cellInput == null', [null]],
  ['${limit > 9}', []],
])('the input entry %s matches %j', async (entry, matching) => {
  const [compiled] = await decisionsIn(dmn('camunda7', decision('d', table('FIRST', ['x'], ['o'], [entry, '1']))));
  expect(VALUES.filter((x) => compiled.evaluate(environmentOf({ x, limit: 5 })).value === 1)).toEqual(matching);
});

describe('types', () => {
  const passing = (typeRef: string, entry: string) => table('FIRST', [['x', { typeRef }]], ['o'], [entry, 'true']);

  test.each<[Dialect, string, Json, string]>([
    ['camunda7', 'integer', '5', '5'],
    ['camunda7', 'string', 5, '"5"'],
    ['camunda7', 'boolean', 'true', 'true'],
    ['camunda7', 'double', '1.5', '> 1'],
    ['camunda7', 'date', '2030-07-01T10:00:00.000Z', 'date and time("2030-07-01T12:00:00")'],
    ['camunda8', 'string', 5, '5'],
    ['camunda8', 'date', '2030-07-01', '> date("2030-06-30")'],
    ['camunda8', 'dateTime', '2030-07-01T10:00:00Z', '@"2030-07-01T12:00:00+02:00"'],
    ['standard', 'days and time duration', 'PT36H', '> @"P1D"'],
    ['standard', 'duration', 'P201D', 'not(@"P200D")'],
    ['standard', 'feel:number', [5], '5'],
  ])('in %s, a column of type %s takes %j for %s', async (dialect, typeRef, x, entry) => {
    expect((await only(dialect, passing(typeRef, entry), { x }, { timeZone: 'Europe/Berlin' })).value).toBe(true);
  });

  test.each<[Dialect, string, Json]>([
    ['camunda7', 'long', 1.5],
    ['standard', 'number', 'secret'],
    ['standard', 'date', '2030-02-31'],
  ])('in %s, a column of type %s refuses %j, and does not quote it', async (dialect, typeRef, x) => {
    const message = `The decision "d" failed: in input 1 of "d", the value is not of the type "${typeRef}".`;
    await expect(only(dialect, passing(typeRef, '-'), { x })).rejects.toMatchObject({ message });
  });

  test('input values bind only outside the Camundas', async () => {
    const limited = table('FIRST', [['x', {}, cell('inputValues', '"a"')]], ['o'], ['-', '1']);
    expect((await only('camunda7', limited, { x: 'b' })).value).toBe(1);
    await expect(only('standard', limited, { x: 'b' })).rejects.toThrow("not among the column's input values");
  });

  test('an input has the type of its item definition, and names may have keywords in them', async () => {
    const born = tag('itemComponent', { name: 'Date of birth' }, text('typeRef', 'date'));
    const elements = [
      tag('itemDefinition', { name: 'tPerson' }, born),
      tag('inputData', { id: 'person', name: 'Person' }, variable('Person', 'tPerson')),
      tag('inputData', { id: 'year', name: 'Cut-off year' }),
      decision(
        'd',
        requires('person', 'requiredInput') +
          literal('[Cut-off year - Person.Date of birth.year, Person instance of tPerson]'),
      ),
    ];
    const decided = await decide('standard', elements, {
      Person: { 'Date of birth': '1990-05-01' },
      'Cut-off year': 2030,
    });
    expect(decided.value).toEqual([40, true]);
  });
});

test('JUEL needs no braces, sees the input variable, and calls functions but changes nothing', async () => {
  const logic = table(
    'FIRST',
    [['juel: order.total', { 'camunda:inputVariable': 'sum' }]],
    ['o'],
    ['juel: sum > 9', 'juel: vat(order.total)'],
  );
  const functions = { vat: (amount: number) => amount / 5 };

  expect((await only('camunda7', logic, { order: { total: 10 } }, { functions })).value).toBe(2);
  await expect(only('camunda7', literal("juel: execution.setVariable('a', 1)"))).rejects.toThrow(
    'tried to change a variable',
  );
});

describe('required decisions', () => {
  const season = decision('season', table('FIRST', ['month'], ['name'], ['[6..8]', '"summer"']), {
    name: 'The season',
  });
  const extras = decision('extras', requires('season') + table('COLLECT', [], ['extra'], ['"salad"']));

  test.each<[Dialect, string, Json]>([
    ['camunda7', '[name, extra, season]', ['summer', ['salad'], 'own']],
    ['camunda8', '[season, extras, name]', ['summer', ['salad'], 'stale']],
    ['standard', '[The season, extras, name]', ['summer', ['salad'], 'summer']],
  ])('are known in %s as %s, and each is evaluated once', async (dialect, source, value) => {
    const dish = decision('dish', requires('extras') + requires('season') + literal(source));

    expect(await decide(dialect, [season, extras, dish], { month: 7, season: 'own', name: 'stale' })).toMatchObject({
      value,
      matches: [{ decisionId: 'season', matchedRules: [1] }, { decisionId: 'extras' }, { decisionId: 'dish' }],
    });
  });
});

const knowledge = (name: string, parameter: string, logic: string) =>
  tag(
    'businessKnowledgeModel',
    { id: name, name },
    tag('encapsulatedLogic', {}, tag('formalParameter', { name: parameter }) + logic),
  );
const entry = (name: string, logic: string) => tag('contextEntry', {}, variable(name) + logic);

test('boxed expressions, knowledge models and services work together', async () => {
  const binding = tag('binding', {}, tag('parameter', { name: 'n' }) + literal('4'));
  const entries = [
    entry('invoked', tag('invocation', {}, literal('factorial') + binding)),
    entry('rows', tag('relation', {}, tag('column', { name: 'a' }) + tag('row', {}, literal('invoked')))),
    entry(
      'doubled',
      tag(
        'for',
        { iteratorVariable: 'i' },
        tag('in', {}, tag('list', {}, literal('1') + literal('2'))) + tag('return', {}, literal('i * 2')),
      ),
    ),
    entry('served', literal('next(base: 9)')),
  ];
  const xml = dmn(
    'standard',
    knowledge('factorial', 'n', literal('if n < 2 then 1 else n * factorial(n - 1)')),
    decision('base', literal('0')),
    decision('more', requires('base') + literal('base + 1')),
    tag(
      'decisionService',
      { id: 'next' },
      tag('outputDecision', { href: '#more' }) + tag('inputDecision', { href: '#base' }),
    ),
    decision('d', requires('factorial', 'requiredKnowledge') + tag('context', {}, entries.join(''))),
  );

  const values = (await decisionsIn(xml)).map((each) => [each.id, each.evaluate(environmentOf({ base: 5 })).value]);

  expect(Object.fromEntries(values)).toEqual({
    base: 0,
    more: 1,
    next: 6,
    d: { invoked: 24, rows: [{ a: 24 }], doubled: [2, 4], served: 10 },
  });
});

describe('limits', () => {
  const calling = (body: string) => [knowledge('f', 'n', literal(body)), decision('d', literal('f(60)'))];
  const doubling = Array.from({ length: 60 }, (_, n) =>
    entry(`a${n + 1}`, tag('list', {}, literal(`a${n}`).repeat(2))),
  );

  test.each([
    [calling('if n = 0 then 0 else f(n - 1) + f(n - 1)'), 'time limit of 30 ms', 30],
    [calling('f(n)'), 'recursed too deeply'],
    [[decision('d', tag('context', {}, doubling.join('')))], 'more than 1000000'],
    [
      [decision('d', tag('for', { iteratorVariable: 'i' }, tag('in', {}, literal('[1..1000000000]'))))],
      'more than 128 MB',
    ],
  ])('a runaway is stopped: %#', async (elements, message, limitMs = 30_000) => {
    await expect(decide('standard', elements, {}, { limitMs })).rejects.toThrow(message);
  });
});

describe('reading', () => {
  const one = literal('1');
  const chain = Array.from({ length: 101 }, (_, n) => decision(`d${n}`, (n > 0 ? requires(`d${n - 1}`) : '') + one));

  test.each<[string[], string, RegExp]>([
    [[decision('a', requires('b') + one), decision('b', requires('a') + one)], 'a', /"a" requires "b" requires "a"/],
    [chain, 'd100', /chain of more than 100/],
    [[decision('a', requires('gone') + one)], 'a', /not in this file/],
    [[decision('a', requires('b') + one), decision('b', '')], 'a', /has no logic/],
    [[decision('a', one), decision('a', one)], 'a', /more than once/],
    [[decision('a', one + one)], 'a', /is there already/],
    [[decision('a', tag('decisionTabel', {}))], 'a', /<decisionTabel>, which is not supported/],
    [[decision('a', literal('groovy: 1'))], 'a', /language "groovy"/],
    [[decision('a', tag('functionDefinition', { kind: 'Java' }))], 'a', /a function in Java/],
    [[tag('import', { name: 'other' }), decision('a', one)], 'file', /<import>/],
    [[tag('itemDefinition', { name: 't' }, text('typeRef', 't')), decision('a', one)], 't', /defined as itself/],
    [
      [decision('a', table('FIRST', ['x'], ['o'], ['1', '1'], ['"a', '1']))],
      'a',
      /input 1 of rule 2 .* not valid FEEL/,
    ],
    [[decision('a', table('FIRST', ['x'], ['o'], ['> 1 and < 5', '1']))], 'a', /takes one value/],
    [[decision('a', table('FIRST', ['x'], ['o'], ['1']))], 'a', /rule 1 .* one entry for each column/],
    [[decision('a', table('LAST', [], ['o']))], 'a', /hit policy is none of/],
    [[decision('a', table('PRIORITY', [], ['o']))], 'a', /needs a list of output values/],
    [[decision('a', table('COLLECT SUM', [], ['o', 'p']))], 'a', /only one output/],
    [[decision('a', table('FIRST', [], ['o', 'o']))], 'a', /name of its own/],
    [[], null, /no decision/],
  ])('refuses %#', async (elements, elementId, message) => {
    expect(await readModels(dmn('standard', ...elements))).toMatchObject({
      decisions: [],
      errors: [{ elementId, message: expect.stringMatching(message) }],
    });
  });

  test('warns of a decision without logic, and of an unknown type', async () => {
    const { decisions, warnings } = await readModels(
      dmn('camunda7', decision('a', ''), decision('b', variable('v', 'money') + one)),
    );
    expect([decisions.map(({ id }) => id), warnings.map(({ elementId }) => elementId)]).toEqual([['b'], ['a', 'b']]);
  });

  test.each([
    'http://www.omg.org/spec/DMN/20151101/dmn.xsd',
    'http://www.omg.org/spec/DMN/20151101/dmn11.xsd',
    'http://www.omg.org/spec/DMN/20180521/MODEL/',
    'https://www.omg.org/spec/DMN/20211108/MODEL/',
  ])('takes %s, in UTF-16 with CRLF', async (namespace) => {
    const xml = dmn('camunda7', decision('d', literal('"Prüfung" +\n"!"'))).replace(
      /https:\/\/www.omg[^"]*/,
      namespace,
    );
    const { decisions } = await readModelFile(
      Buffer.from(`\ufeff${xml.replaceAll('\n', '\r\n')}`, 'utf16le'),
      undefined,
    );
    expect(decisions[0].evaluate(environmentOf()).value).toBe('Prüfung!');
  });
});
