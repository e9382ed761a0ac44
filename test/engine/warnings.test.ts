import { expect, test } from 'vitest';
import { readModels } from '../../engine/index.js';
import {
  ASYNC_BEFORE,
  extensions,
  inputOutput,
  listener,
  type ModelBuilder,
  model,
  multiInstance,
  NON_INTERRUPTING,
  text,
} from './model-builder.js';

const KEYED = { 'caseline:correlationKey': '${order}' };
const TIMER = { duration: 'PT1H' };
const twoWays = (split: string, attributes = {}) =>
  model()
    .element(split, 'split', attributes)
    .when('${x}')
    .task('a')
    .parallel('join')
    .from('split')
    .via('other')
    .task('b')
    .to('join');
const choice = (attributes = {}) =>
  model().exclusive('split', attributes).when('${x}').end().from('split').via('other');
const cancelled = () => model().subProcess('deal', (inside) => inside.end('end', 'cancel'), {}, '', 'transaction');
const failing = () => model().subProcess('sub', (inside) => inside.end('end', { error: 'NO' }));
const timed = (attributes = {}) =>
  model().userTask('a').parallel('join').boundary('late', 'a', TIMER, attributes).to('join');
const script = (source: string) =>
  model().element('scriptTask', 'a', { scriptFormat: 'javascript' }, text('script', source));

test.each<[string, ModelBuilder, ModelBuilder]>([
  ['split: NO_DEFAULT_FLOW', choice().when('${y}').task('a'), choice({ default: 'other' }).task('a')],
  ['other: FLOW_WITHOUT_CONDITION', choice().task('a'), model().exclusive('merge').end()],
  [
    'other: CONDITION_IGNORED',
    choice({ default: 'other' }).when('${y}').task('a'),
    choice({ default: 'other' }).end('b'),
  ],
  ['flow2: CONDITION_IGNORED', twoWays('parallelGateway'), twoWays('task')],
  ['join: JOIN_NEVER_FIRES', twoWays('exclusiveGateway', { default: 'other' }), twoWays('inclusiveGateway')],
  ['join: JOIN_NEVER_FIRES', timed(), timed(NON_INTERRUPTING)],
  [
    'end: ERROR_NOT_CAUGHT',
    failing().boundary('b', 'sub', { error: 'OTHER' }),
    failing().boundary('b', 'sub', { error: null }),
  ],
  ['end: CANCEL_NOT_CAUGHT', cancelled(), cancelled().boundary('b', 'deal', 'cancel')],
  ['a: NEVER_REACHED', model().raw('<task id="a"/>'), model().link('jump').userTask('a').undoneBy('undo', 'a')],
  [
    'b: BOUNDARY_NEVER_FIRES',
    model().inlineTask('a').boundary('b', 'a', TIMER),
    model().serviceTask('a').boundary('b', 'a', TIMER),
  ],
  ['a: NO_TASK_TYPE', model().element('serviceTask', 'a'), model().serviceTask('a')],
  [
    'a: NO_TASK_TYPE',
    model().element('intermediateThrowEvent', 'a', {}, '<messageEventDefinition/>'),
    model().throwEvent('a', { message: 'm' }),
  ],
  [
    'a: SETTING_IGNORED',
    model().throwEvent('a', { message: 'm' }, KEYED, extensions('<zeebe:taskDefinition type="send"/>')),
    model().throwEvent('a', { message: 'm' }, KEYED),
  ],
  ['a: SETTING_IGNORED', model().catchEvent('a', TIMER, KEYED), model().catchEvent('a', { signal: 's' }, KEYED)],
  [
    'a: FIXED_KEY',
    model().receiveTask('a', 'm', { 'caseline:correlationKey': 'order' }),
    model().receiveTask('a', 'm', KEYED),
  ],
  ['a: NO_MESSAGE', model().element('receiveTask', 'a'), model().receiveTask('a')],
  ['a: INVALID_EVENT', model().catchEvent('a', { duration: '' }), model().catchEvent('a', TIMER)],
  [
    'a: WEEKDAY_BY_NUMBER',
    model().catchEvent('a', { cycle: '0 0 9 ? * 1' }),
    model().catchEvent('a', { cycle: '0 0 9 ? * MON' }),
  ],
  ['a: SCRIPT_USES_JAVA', script("Java.type('com.shop.Fee')"), script('1 + 1')],
])('%s is a warning for the faulty model, and not for the sound one', async (finding, faulty, sound) => {
  await faulty.build();

  expect(await faulty.findings()).toEqual([finding]);
  expect(await sound.findings()).toEqual([]);
});

const JOB = '<zeebe:taskDefinition type="a"/>';
const RULE = '<camunda:errorEventDefinition errorRef="NO" expression="${true}"/>';
const CONNECTOR = '<camunda:connector><camunda:connectorId>http</camunda:connectorId></camunda:connector>';
const withParts = (type: string, ...parts: string[]) => model().element(type, 'a', {}, extensions(...parts));

test.each([
  ['an error rule on an inline task', model().inlineTask('a', {}, extensions(RULE))],
  ['a task definition on an event that throws no message', model().end('a', { signal: 's' }, {}, extensions(JOB))],
  ['a resultVariable on a queued task', model().serviceTask('a', { 'camunda:resultVariable': 'r' })],
  ['a field on a queued task', model().serviceTask('a', {}, extensions('<camunda:field name="f" stringValue="v"/>'))],
  [
    'a resultVariable on a connector',
    model().element('serviceTask', 'a', { 'camunda:resultVariable': 'r' }, extensions(CONNECTOR)),
  ],
  ['a topic on a class', model().element('serviceTask', 'a', { 'camunda:class': 'A', 'camunda:topic': 't' })],
  ['mappings on a process', model('a').raw(extensions(inputOutput({ x: '1' })))],
  ['a second handler', model().serviceTask('a', { 'camunda:class': 'a.B' })],
  ['a script beside a job', withParts('scriptTask', JOB, '<zeebe:script expression="=1" resultVariable="r"/>')],
  ['a decision with no result variable', withParts('businessRuleTask', '<zeebe:calledDecision decisionId="d"/>')],
  [
    'a result mapper on a class',
    model().element('businessRuleTask', 'a', {
      'camunda:class': 'A',
      'camunda:mapDecisionResult': 'singleEntry',
    }),
  ],
  ['a misspelt setting of a job', withParts('serviceTask', '<zeebe:taskDefinition type="a" retrys="5"/>')],
  ['a misspelt setting of a listener', withParts('task', listener('start', { class: 'A', expresion: '${b}' }))],
  [
    'a misspelt setting of a loop',
    model().userTask(
      'a',
      {},
      multiInstance({}, extensions('<zeebe:loopCharacteristics inputCollection="=b" inputItem="c"/>')),
    ),
  ],
  ['a computed priority', model().element('task', 'a', { 'camunda:jobPriority': '${p}' })],
  [
    'not waiting for a compensation',
    model().element('endEvent', 'a', {}, '<compensateEventDefinition waitForCompletion="false"/>'),
  ],
  [
    'a save point on a compensation boundary',
    model()
      .task('b')
      .boundary('a', 'b', { compensate: null }, ASYNC_BEFORE)
      .raw('<task id="c" isForCompensation="true"/><association sourceRef="a" targetRef="c"/>'),
  ],
  [
    'an initiator in a subprocess',
    model().element('subProcess', 'sub', {}, '<startEvent id="a" camunda:initiator="who"/>'),
  ],
])('%s is not dropped in silence', async (_name, builder) => {
  expect(await builder.findings()).toEqual(['a: SETTING_IGNORED']);
});

test.each(['${a(}', '${a.b(}', '${', '#{a.b(1 +)}'])(
  'the broken expression %s is a finding wherever it names work',
  async (source) => {
    for (const name of ['expression', 'delegateExpression']) {
      const builder = model().element('serviceTask', 'a', { [`camunda:${name}`]: source });

      expect(await builder.findings()).toEqual(['a: INVALID_SETTING']);
    }
  },
);

test.each([
  ['ordr', ['MESSAGE_NAMES_DIFFER']],
  ['order', []],
  ['${name}', []],
])('a message flow from a throw of "%s" to a wait for "order" draws %j', async (name, codes) => {
  const xml = model().throwEvent('a', { message: name }).receiveTask('b', 'order').xml();
  const flow = '<collaboration><messageFlow sourceRef="a" targetRef="b"/></collaboration>';

  expect((await readModels(xml.replace('<process', `${flow}$&`))).warnings.map(({ code }) => code)).toEqual(codes);
});
