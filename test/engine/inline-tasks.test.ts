import { expect, test } from 'vitest';
import { givenTo } from '../../engine/handler-result.js';
import type { InlineCall, InlineResult } from '../../engine/index.js';
import { ASYNC_BEFORE, model, retryCycle } from './model-builder.js';
import { start } from './test-case.js';

const count = ({ variables }: InlineCall) => ({ variables: { n: Number(variables.n) + 1 } });
const elementsOf = ({ results }: { results: InlineResult[] }) => results.map(({ callId }) => callId);

test('the whole stretch around inline tasks goes to a worker, and is replayed with its results', async () => {
  // Given
  const claim = await start(model().userTask('review').inlineTask('a').inlineTask('b').userTask('pay'));
  const tokenId = claim.tokenAt('review');
  const handedIn = claim.complete('review', { n: 1 });
  expect(handedIn).toMatchObject({
    state: { dossier: { n: 1 } },
    events: [{ type: 'TaskCreated', tokenId, elementId: 'a', spec: { taskType: 'a', inline: true } }],
  });
  // When
  claim.send(claim.rehearse('a', count));
  // Then
  expect(claim.state.dossier).toEqual({ n: 3 });
  expect(claim.passed).toEqual(['start', 'review', 'a', 'b']);
  expect(claim.open).toEqual(['pay']);
});

test('results cover one stretch, and the next gets a task of its own', async () => {
  const claim = await start(model().inlineTask('a').inlineTask('b', ASYNC_BEFORE).inlineTask('c'), { n: 0 });

  const first = claim.rehearse('a', count);
  claim.send(first);
  const second = claim.rehearse('b', count);
  claim.send(second);

  expect([elementsOf(first), elementsOf(second)]).toEqual([['a'], ['b', 'c']]);
  expect(claim.state).toMatchObject({ status: 'completed', dossier: { n: 3 } });
});

test('a failure after inline tasks undoes their results, and a retry asks for them again', async () => {
  // Given
  const claim = await start(model().inlineTask('a').inlineTask('b').when('${missing}').end(), { n: 0 });
  // When
  const outcome = claim.send(claim.rehearse('a', count));
  // Then
  expect(outcome).toMatchObject({ state: { dossier: { n: 0 } }, events: [{ type: 'Failed', elementId: 'b' }] });
  expect(claim.retry()).toMatchObject({ events: [{ type: 'TaskCreated', elementId: 'a' }] });
});

test.each([
  ['meets another task', 'b', 'c'],
  ['runs out of results', 'none', 'b'],
  ['leaves results unused', 'b', 'none'],
])('a replay that %s starts afresh', async (_name, rehearsed, replayed) => {
  // Given
  const builder = model().inlineTask('a').exclusive('choose');
  for (const id of ['b', 'c']) builder.from('choose').when(`= way = "${id}"`).inlineTask(id);
  const claim = await start(builder.from('choose').when('= way = "none"').end(), { way: rehearsed, n: 0 });
  const command = claim.rehearse('a', count);
  // When
  claim.editDossier({ way: replayed });
  const outcome = claim.send(command);
  // Then
  expect(outcome).toMatchObject({ state: { dossier: { n: 0 } }, events: [{ type: 'TaskCreated', elementId: 'a' }] });
});

test('a BPMN error from an inline task is caught within the stretch', async () => {
  // Given
  const claim = await start(
    model().inlineTask('charge').end().boundary('declined', 'charge', { error: 'NO_FUNDS' }).inlineTask('apologise'),
  );
  // When
  const command = claim.rehearse('charge', ({ elementId, catches }) =>
    elementId === 'charge'
      ? { variables: { caught: [catches('NO_FUNDS'), catches('OTHER')] }, error: { code: 'NO_FUNDS' } }
      : { variables: {} },
  );
  claim.send(command);
  // Then
  expect(claim.passed).toEqual(['start', 'declined', 'apologise']);
  expect(claim.state.dossier).toEqual({ caught: [true, false] });
});

test('a BPMN error that nothing catches fails the stretch', async () => {
  const claim = await start(model().inlineTask('a').inlineTask('b'));

  claim.send(claim.rehearse('a', () => ({ variables: { lost: true }, error: { code: 'ODD' } })));

  expect(claim.failures).toMatchObject([{ elementId: 'a', failure: { code: 'ERROR_NOT_CAUGHT' } }]);
  expect(claim.state.dossier).toEqual({});
});

test('an endless loop ends the rehearsal, and fails the replay', async () => {
  const claim = await start(model().inlineTask('a').to('a'), { n: 0 });

  const command = claim.rehearse('a', count);
  claim.send(command);

  expect(command.results).toHaveLength(9999);
  expect(claim.failures).toMatchObject([{ failure: { code: 'ENDLESS_LOOP' } }]);
});

test('a handler that changes its variables in place does not steer the rehearsal', async () => {
  const claim = await start(model().inlineTask('a').when('${go}').inlineTask('b'), { go: true });

  const command = claim.rehearse('a', (call) => {
    givenTo(call).dossier.go = false;
    return { variables: {} };
  });

  expect(elementsOf(command)).toEqual(['a', 'b']);
});

test("the retry policy is the inline task's own, else that of the save point", async () => {
  const after = (content?: string) =>
    start(model().element('task', 'save', ASYNC_BEFORE, retryCycle('R7/PT1S')).inlineTask('a', {}, content));

  expect((await after()).tasks[0]?.spec).toMatchObject({ retry: { attempts: 7, delaysMs: [1000] } });
  expect((await after(retryCycle('R2/PT2S'))).tasks[0]?.spec).toMatchObject({ retry: { attempts: 2 } });
});

test.each([
  ['class', 'org.shop.Charge', { taskType: 'org.shop.Charge' }],
  ['delegateExpression', '#{ billing }', { taskType: 'billing' }],
  ['expression', '${billing.charge(execution)}', { taskType: 'billing.charge' }],
])('camunda:%s="%s" names an inline task', async (name, value, spec) => {
  const order = await start(model().element('serviceTask', 'a', { [`camunda:${name}`]: value }));

  expect(order.tasks[0]?.spec).toStrictEqual({ kind: 'automatic', inline: true, ...spec });
  expect([...order.model.needs.tasks.keys()]).toEqual([spec.taskType]);
});

test("a bean's method gets its arguments, and its value is stored under the resultVariable", async () => {
  const order = await start(model().expression('a', '${billing.charge(total * 2, ")")}', 'receipt'), { total: 4 });

  const [call] = order.work({ 'billing.charge': { variables: { receipt: 'R-1' } } });

  expect(call).toMatchObject({ arguments: [8, ')'], spec: { resultVariable: 'receipt' } });
  expect(order.state.dossier).toEqual({ total: 4, receipt: 'R-1' });
});

test.each([
  ['${true}', true],
  ['text', 'text'],
  ['${items[0] + 1}', 8],
  ['${items.size()}', 1],
])('the expression %s needs no handler', async (source, value) => {
  const order = await start(model().expression('a', source, 'value'), { items: [7] });

  expect(order.state).toMatchObject({ status: 'completed', dossier: { value } });
});

test('a method such as size() is a handler where no variable has the name', async () => {
  const order = await start(model().expression('a', '${items.size()}'));

  expect(order.tasks).toMatchObject([{ spec: { taskType: 'items.size' } }]);
});
