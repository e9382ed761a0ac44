import { describe, expect, test } from 'vitest';
import { decodeXml, isFormCalled, readModels, UnreadableFile } from '../../engine/index.js';
import { extensions, model, multiInstance, readModel } from './model-builder.js';
import { start, TestCase } from './test-case.js';

const errorsOf = async (xml: string) => (await readModels(xml)).errors.map((error) => [error.elementId, error.code]);

describe('decoding', () => {
  const declared = (encoding: string, text: string) => `<?xml version="1.0" encoding="${encoding}"?><a>${text}</a>`;

  test.each([
    ['UTF-8 with a mark', Buffer.from('\ufeff<a>ü€</a>')],
    ['UTF-16LE', Buffer.from('\ufeff<a>ü€</a>', 'utf16le')],
    ['UTF-16BE without a mark', Buffer.from('<a>ü€</a>', 'utf16le').swap16()],
    ['windows-1252', Buffer.from(declared('windows-1252', 'ü\x80'), 'latin1')],
  ])('reads %s', (_name, bytes) => {
    expect(decodeXml(bytes)).toMatch(/^(<\?.*\?>)?<a>ü€<\/a>$/);
  });

  test('refuses bad bytes and unknown encodings', () => {
    expect(() => decodeXml(Buffer.from('<a>ü</a>', 'latin1'))).toThrow(UnreadableFile);
    expect(() => decodeXml(Buffer.from(declared('klingon', '')))).toThrow(/unknown encoding "klingon"/);
  });
});

describe('a file is refused', () => {
  const valid = model().end().xml();

  test.each([
    ['empty', '', null, 'MALFORMED_XML'],
    ['cut short', valid.slice(0, -20), null, 'MALFORMED_XML'],
    ['nested without end', model().raw('<subProcess>'.repeat(100_000)).xml(), null, 'MALFORMED_XML'],
    ['not BPMN', '<html/>', null, 'NOT_BPMN'],
    ['given a DOCTYPE', `<!DOCTYPE a [<!ENTITY b "c">]>${valid}`, null, 'DOCTYPE_REFUSED'],
    ['not executable', valid.replace('"true"', '"false"'), 'process', 'NO_EXECUTABLE_PROCESS'],
    ['without a start', valid.replaceAll('startEvent', 'task'), 'process', 'NO_START_EVENT'],
    ['given two starts', model().raw('<startEvent id="b"/>').xml(), 'b', 'INVALID_EVENT'],
    ['given an id twice', model().task('a').task('a').xml(), 'a', 'DUPLICATE_ID'],
    ['missing an id', model().raw('<task/>').xml(), 'process', 'INVALID_ID'],
    ['given a flow to nowhere', model().to('nowhere').xml(), 'flow1', 'INVALID_FLOW'],
    ['given a flow from an end', model().end().task('a').xml(), 'end', 'INVALID_FLOW'],
    ['given a foreign default', model().exclusive('a', { default: 'flow1' }).xml(), 'a', 'INVALID_FLOW'],
    ['missing a topic', model().serviceTask('a', { 'camunda:topic': '' }).xml(), 'a', 'NO_TASK_TYPE'],
  ])('when it is %s', async (_name, xml, elementId, code) => {
    expect(await errorsOf(xml)).toEqual([[elementId, code]]);
  });

  test('with every unsupported thing named in one pass', async () => {
    const xml = model()
      .element('task', 'free', { 'caseline:exitCondition': 'true' })
      .subProcess('sub', (inside) => inside.element('complexGateway', 'complex'))
      .userTask('heard', {}, extensions('<camunda:taskListener/>'))
      .element('intermediateCatchEvent', 'signal', {}, '<signalEventDefinition/>')
      .serviceTask('misspelt', { 'caseline:pol': 'x' })
      .serviceTask('mapped', {}, extensions('<zeebe:ioMapping><zeebe:input/></zeebe:ioMapping>'))
      .element('task', 'loop', {}, '<standardLoopCharacteristics/>')
      .raw('<laneSet><lane id="lane" caseline:pool="x"/></laneSet>')
      .xml();

    const { models, errors } = await readModels(xml);

    expect(models).toEqual([]);
    expect(errors.map(({ elementId }) => elementId).join(' ')).toBe(
      'lane free complex heard signal misspelt mapped loop',
    );
  });

  test.each(['http://activiti.org/bpmn', 'http://operaton.org/schema/1.0/bpmn'])('alike under %s', async (uri) => {
    const xml = model().userTask('a', { 'xmlns:other': uri, 'other:dueDate': 'soon' }).xml();

    expect(await errorsOf(xml)).toEqual([['a', 'INVALID_SETTING']]);
  });
});

describe('a file is accepted', () => {
  test('with what has no effect on execution', async () => {
    const xml = model('process', { 'camunda:historyTimeToLive': '30' })
      .userTask('a', { 'camunda:formKey': 'form', 'camunda:asyncBefore': 'false', 'camunda:assignee': '' })
      .raw('<laneSet/><textAnnotation id="note"/><group/><dataStoreReference/><documentation>Hi</documentation>')
      .xml()
      .replace('<process', '<collaboration/><process id="sketch"><complexGateway/></process>$&');

    expect(await readModels(xml)).toMatchObject({ models: [{ id: 'process' }], errors: [], warnings: [] });
  });

  test('with non-ASCII ids and prefixed references', async () => {
    const xml = model().userTask('Prüfung').xml().replace('targetRef="', '$&tns:');

    expect(new TestCase(await readModel(xml)).open).toEqual(['Prüfung']);
  });

  test('with other prefixes, and with non-ASCII ids in every kind of reference', async () => {
    // Given
    const builder = model('审批').userTask('预订', {}, multiInstance({ 'camunda:collection': 'größen' }));
    builder.undoneBy('取消', '预订').throwEvent('отмена', { compensate: '预订' });
    const xml = builder
      .xml()
      .replace(/<(\/?)(?=\w+[ />])/g, '<$1b:')
      .replace('xmlns=', 'xmlns:b=')
      .replace(/camunda(?=[:=])/g, 'zeebe7');
    const booking = new TestCase(await readModel(xml), { größen: [1] });
    // When
    booking.complete('预订');
    // Then
    expect(booking.open).toEqual(['取消']);
  });

  test('with flows that have no id', async () => {
    const twice = model().parallel('fork').parallel('join').from('fork').to('join').userTask('once');

    expect(new TestCase(await readModel(twice.xml().replace(/ id="flow\d+"/g, ''))).open).toEqual(['once']);
  });

  test('with a warning for extensions in an unknown namespace', async () => {
    const xml = model().serviceTask('a', { 'xmlns:x': 'https://caseline.dev/schema', 'x:pool': 'p' }).xml();

    expect(await readModels(xml)).toMatchObject({ errors: [], warnings: [{ code: 'EXTENSION_IGNORED' }] });
  });
});

describe('a service task', () => {
  const withCycle = (cycle: string) =>
    model().serviceTask(
      'a',
      {},
      extensions(`<camunda:failedJobRetryTimeCycle>${cycle}</camunda:failedJobRetryTimeCycle>`),
    );

  test("takes type, retries and headers in Camunda 8's spelling", async () => {
    const definition = `<zeebe:taskDefinition type="charge" retries="5"/>
      <zeebe:taskHeaders><zeebe:header key="currency" value="EUR"/></zeebe:taskHeaders>`;

    const order = await start(model().element('serviceTask', 'a', {}, extensions(definition)));

    expect(order.tasks[0]?.spec).toStrictEqual({
      kind: 'automatic',
      taskType: 'charge',
      retry: { attempts: 5, delaysMs: [] },
      headers: { currency: 'EUR' },
    });
  });

  test.each([
    ['R3/PT5M', { attempts: 3, delaysMs: [300_000] }],
    ['PT0.5S, P1DT1H', { attempts: 3, delaysMs: [500, 90_000_000] }],
    ['R0/PT1S', { attempts: 1, delaysMs: [1000] }],
  ])('reads the retry cycle %s', async (cycle, retry) => {
    expect((await start(withCycle(cycle))).tasks[0]?.spec).toMatchObject({ retry });
  });

  test.each(['R/PT5M', 'P1M', 'PT'])('refuses the retry cycle %s', async (cycle) => {
    expect(await errorsOf(withCycle(cycle).xml())).toEqual([['a', 'INVALID_SETTING']]);
  });

  test("goes to its own pool, else its process's", async () => {
    const order = await start(
      model('order', { 'caseline:pool': 'shop' })
        .serviceTask('pack')
        .from('start')
        .serviceTask('print', { 'caseline:pool': 'office' }),
    );

    expect(order.tasks).toMatchObject([{ spec: { pool: 'shop' } }, { spec: { pool: 'office' } }]);
    expect([...order.model.needs.tasks.keys()]).toEqual(['pack', 'print']);
    expect(Object.fromEntries(order.model.needs.pools)).toEqual({ shop: 'order', office: 'print' });
  });
});

test.each(['utf8', 'utf16le'] as const)('a form in %s is known by the id inside it', (encoding) => {
  const file = { name: 'any name.form', bytes: Buffer.from('\ufeff{"id": "review"}', encoding) };
  expect([isFormCalled('review.form', file), isFormCalled('other.form', file)]).toEqual([true, false]);
});
