import { expect, test } from 'vitest';
import { BpmnError } from '../../engine/handler-errors.js';
import { errorForFailure } from '../../engine/index.js';
import { extensions, inputOutput, listener, model, tag, text } from './model-builder.js';
import { start } from './test-case.js';

const groovy = text('camunda:script', 'x', { scriptFormat: 'groovy' });

test.each([
  ['scriptTask', { scriptFormat: 'groovy' }, text('script', 'x'), 'claim.a'],
  ['scriptTask', { scriptFormat: 'javascript', 'camunda:resource': 'fee.js' }, '', 'fee.js'],
  ['task', {}, extensions(listener('end', {}, groovy)), 'claim.a.end'],
  ['serviceTask', {}, '', 'claim.a'],
])('a %s with %j and %s needs the handler %s', async (type, attributes, content, taskType) => {
  const claim = await start(model('claim').element(type, 'a', attributes, content));

  expect([...claim.model.needs.tasks.keys()]).toEqual([taskType]);
  expect(claim.tasks).toMatchObject([{ spec: { taskType } }]);
});

test('a mapping in another language is a function of the variables in sight', async () => {
  const mapping = tag('camunda:inputOutput', {}, tag('camunda:inputParameter', { name: 'fee' }, groovy));
  const functions = new Map([['claim.a.fee', (variables: unknown) => Object(variables).area * 2]]);

  const claim = await start(model('claim').userTask('a', {}, extensions(mapping)), { area: 4 }, { functions });

  expect(claim.seenBy('a')).toEqual({ area: 4, fee: 8 });
});

test("a connector's handler sees its inputs, and only its outputs get out", async () => {
  const parts =
    text('camunda:connectorId', 'http') + inputOutput({ url: '/users/${id}' }, { name: '${response.name}' });
  const claim = await start(model().element('serviceTask', 'a', {}, extensions(tag('camunda:connector', {}, parts))), {
    id: 7,
  });

  const calls = claim.work({ http: { variables: { response: { name: 'Ada' }, statusCode: 200 } } });

  expect(calls).toMatchObject([{ variables: { url: '/users/7' } }]);
  expect(claim.state).toMatchObject({ status: 'completed' });
  expect(claim.state.dossier).toEqual({ id: 7, name: 'Ada' });
});

test("error rules turn a queued task's result, or its failure, into a BPMN error", async () => {
  // Given
  const expression = "${externalTask.errorMessage == 'gone' || execution.hasVariable('refused')}";
  const rule = extensions(tag('camunda:errorEventDefinition', { errorRef: 'NO', expression }));
  const claim = await start(model().serviceTask('a', {}, rule).boundary('no', 'a', { error: 'NO' }));
  const task = { model: claim.model, state: claim.state, context: claim.context, tokenId: claim.tokenAt('a') };
  expect(['gone', 'slow'].map((message) => errorForFailure(task, message)?.code)).toEqual(['NO', undefined]);
  // When
  claim.complete('a', { refused: true });
  // Then
  expect(claim.passed).toEqual(['start', 'no']);
});

test("a function's BPMN error, thrown while another leaves a called process, fails the stretch", async () => {
  const refuse = () => {
    throw new BpmnError('SECOND');
  };
  const builder = model().call('call', 'child', extensions('<camunda:out sourceExpression="${refuse()}" target="x"/>'));
  const surroundings = {
    called: [model('child').expression('a', '${refuse() || true}')],
    functions: new Map([['refuse', refuse]]),
  };

  const claim = await start(builder.boundary('any', 'call', { error: null }), {}, surroundings);

  expect(claim.incidents).toEqual(['a: ERROR_NOT_CAUGHT']);
});
