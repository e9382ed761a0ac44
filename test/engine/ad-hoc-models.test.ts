import { describe, expect, test } from 'vitest';
import { type Attributes, extensions, ioMapping, model, rules, tag, text } from './model-builder.js';
import { start } from './test-case.js';

const zeebe = (attributes: Attributes) => extensions(tag('zeebe:adHoc', attributes));
const CHOSEN = { activeElementsCollection: '= chosen' };
const COLLECTED = { ...CHOSEN, outputCollection: 'results', outputElement: '= result' };

describe("Camunda 8's ad-hoc subprocess", () => {
  const properties = extensions(tag('zeebe:properties', {}, tag('zeebe:property', { name: 'cost', value: 'low' })));
  const tools = (work) =>
    work
      .serviceTask('a', { name: 'Look up' }, text('documentation', 'Finds it') + properties)
      .serviceTask('a2')
      .item()
      .serviceTask('b', {}, extensions(ioMapping({}, { result: '= answer' })))
      .item()
      .serviceTask('c');
  const agent = (attributes: Attributes, more = '') =>
    model()
      .adHoc('work', tools, {}, zeebe(attributes) + more)
      .userTask('after');

  test('runs the elements in its collection, and collects the output of each path apart', async () => {
    const run = await start(agent(COLLECTED), { chosen: ['a', 'b', 'b'] });
    expect(run.open).toEqual(['a', 'b']);
    expect(run.plan.tasks[2].unmet).toEqual([{ kind: 'activeElementsCollection', source: '= chosen' }]);

    run.complete('a', { result: 'A' });
    run.complete('b', { answer: 'B1' });
    expect(run.seenBy('a2').results).toEqual(['B1']);
    run.complete('a2');
    run.complete('b', { answer: 'B2' });
    expect([run.open, run.state.dossier]).toEqual([['after'], { chosen: ['a', 'b', 'b'], results: ['B1', 'A', 'B2'] }]);
  });

  test('describes its elements in adHocSubProcessElements', async () => {
    const run = await start(agent(CHOSEN), { chosen: ['c'] });

    expect(run.seenBy('c').adHocSubProcessElements).toEqual([
      { elementId: 'a', elementName: 'Look up', documentation: 'Finds it', properties: { cost: 'low' } },
      { elementId: 'b', elementName: null, documentation: null, properties: {} },
      { elementId: 'c', elementName: null, documentation: null, properties: {} },
    ]);
  });

  test('lets its completion condition read the outputs so far, and cancels the rest', async () => {
    const run = await start(agent(COLLECTED, text('completionCondition', '= count(results) > 0')), {
      chosen: ['a', 'c'],
    });
    run.complete('c', { result: 'C' });

    expect([run.open, run.state.dossier.results]).toEqual([['after'], ['C']]);
  });

  test.each([[['a2']], [[1]], ['a'], [null]])('gets an incident for the collection %j', async (chosen) => {
    expect((await start(agent(CHOSEN), { chosen })).incidents).toEqual(['work: EXPRESSION_FAILED']);
  });

  test('stays open with an empty collection', async () => {
    const { state, open } = await start(agent(CHOSEN), { chosen: [] });

    expect([state.status, open]).toEqual(['active', []]);
  });
});

describe('the check', () => {
  const adHoc = (draw, attributes = {}, content = '') => model().adHoc('work', draw, attributes, content);
  const one = (work) => work.userTask('a');
  const joined = (work) => work.userTask('a').parallel('join').item().userTask('b').to('join');
  const ready = rules({ precondition: '= ready' });

  test.each([
    ['items that meet at a join', adHoc(joined), []],
    ['a rule outside an ad-hoc subprocess', model().userTask('a', ready), ['a: INVALID_SETTING']],
    [
      'an entry condition on a phase on a flow',
      adHoc(one, rules({ entryCondition: '= x' })),
      ['work: INVALID_SETTING'],
    ],
    ['a rule behind a flow', adHoc((work) => work.userTask('a').userTask('b', ready)), ['b: INVALID_SETTING']],
    [
      'a rule that is no expression',
      adHoc((work) => work.userTask('a', rules({ required: 'yes' }))),
      ['a: INVALID_SETTING'],
    ],
    ['a misspelt rule', adHoc((work) => work.userTask('a', rules({ precondtion: '= x' }))), ['a: UNSUPPORTED_FEATURE']],
    [
      'an exit condition on a task',
      adHoc((work) => work.userTask('a', rules({ exitCondition: '= x' }))),
      ['a: UNSUPPORTED_FEATURE'],
    ],
    [
      'repeatable by expression',
      adHoc((work) => work.userTask('a', rules({ repeatable: '= x' }))),
      ['a: INVALID_SETTING'],
    ],
    [
      'automatic work that would spin',
      adHoc((work) => work.serviceTask('a', rules({ repeatable: 'true' }))),
      ['a: INVALID_SETTING'],
    ],
    [
      'a phase that never closes',
      adHoc((work) => work.userTask('a', rules({ repeatable: 'true' }))),
      ['work: PHASE_NEVER_CLOSES'],
    ],
    ['an empty subprocess', adHoc(() => {}), ['work: INVALID_AD_HOC']],
    ['a start event', adHoc((work) => one(work).item().element('startEvent', 'begin')), ['begin: INVALID_AD_HOC']],
    [
      'two ways to close',
      adHoc(one, rules({ exitCondition: 'true' }), text('completionCondition', '= x')),
      ['work: INVALID_SETTING'],
    ],
    ['an unknown ordering', adHoc(one, { ordering: 'Random' }), ['work: INVALID_SETTING']],
    ['a milestone on a flow', model().milestone('m', '= x').to('m'), ['m: INVALID_FLOW']],
    [
      'a misspelt milestone',
      model().milestone('paid', '= x').milestone('m', '= milestones.payd'),
      ['m: INVALID_SETTING'],
    ],
    ['a job worker', adHoc(one, {}, extensions('<zeebe:taskDefinition type="agent"/>')), ['work: UNSUPPORTED_FEATURE']],
    [
      'tools that nothing chooses',
      adHoc((work) => work.serviceTask('a'), {}, zeebe({})),
      ['work: UNSUPPORTED_FEATURE'],
    ],
    ['half an output', adHoc(one, {}, zeebe({ outputCollection: 'all' })), ['work: INVALID_SETTING']],
    ['a join of collected runs', adHoc(joined, {}, zeebe(COLLECTED)), ['join: INVALID_FLOW']],
  ])('of %s', async (_name, drawn, findings) => {
    expect(await drawn.findings()).toEqual(findings);
  });
});
