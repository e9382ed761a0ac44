import assert from 'node:assert';
import { expect, test, vi } from 'vitest';
import { BpmnError, PermanentFailure, type Task } from '../../sdk/index.js';
import { errorBoundary, path, projectWith, START, service, user } from './projects.js';

const charge = [path(START, service('charge'), user('ship'))];
const guarded = [...charge, path(errorBoundary('down', 'charge', 'unavailable'), user('phone'))];

function bankIsDown(): never {
  throw new TypeError('The bank is down.');
}

test('a handler that throws gets three attempts with one key, and then an incident with its error', async () => {
  const calls: Task[] = [];
  const project = await projectWith(charge, { tasks: { charge: (task) => calls.push(task) && bankIsDown() } });

  const order = await project.start('order');

  expect(calls.map(({ attempt }) => attempt)).toEqual([1, 2, 3]);
  expect([...new Set(calls.map(({ key }) => key))]).toEqual([expect.stringMatching(/^[\da-f-]{36}$/)]);
  expect(order.incidents).toMatchObject([
    { elementId: 'charge', code: 'HANDLER_FAILED', cause: expect.any(TypeError) },
  ]);
});

test('a retry gives fresh attempts, also after a permanent failure', async () => {
  const handler = vi.fn(bankIsDown).mockImplementationOnce(() => {
    throw new PermanentFailure('The card is unknown.');
  });
  const order = await (await projectWith(guarded, { tasks: { charge: handler } })).start('order');
  expect([handler.mock.calls.length, order.incidents[0]?.message]).toEqual([1, 'The card is unknown.']);

  await order.retry();

  expect([handler.mock.calls.length, order.open]).toEqual([4, ['phone']]);
});

test('the delays that a model sets between attempts wait for the clock', async () => {
  const cycle =
    '<extensionElements><camunda:failedJobRetryTimeCycle>PT1M,PT1H</camunda:failedJobRetryTimeCycle></extensionElements>';
  const handler = vi.fn(bankIsDown);
  const project = await projectWith([path(START, service('charge', cycle))], { tasks: { charge: handler } });
  const order = await project.start('order');

  await order.advance('PT1H');
  expect([handler.mock.calls.length, order.incidents]).toEqual([2, []]);
  expect(`${order}`).toContain('charge (task "charge", next attempt at 2026-01-05T10:01:00.000Z)');
  await order.advance('PT1M');

  expect([handler.mock.calls.length, order.incidents.length]).toEqual([3, 1]);
});

test('an error that a boundary event swallowed still shows, with the line that threw it', async () => {
  const order = await (await projectWith(guarded, { tasks: { charge: bankIsDown } })).start('order');

  expect(() => order.expect({ open: ['ship'] })).toThrow(
    /Threw +handler "charge", 3 times: TypeError: The bank is down\.\n +at bankIsDown .*handlers\.test\.ts:\d+/,
  );
});

test.each([
  ['Vitest', () => expect(1).toBe(2)],
  ['Node', () => assert.strictEqual(1, 2)],
])("a failed assertion of %s's in a mock fails the test, although the model would catch it", async (_, mock) => {
  const project = await projectWith(guarded, { tasks: { charge: mock } });

  await expect(project.start('order')).rejects.toMatchObject({ name: 'AssertionError', actual: 1, expected: 2 });
});

test("a function's error shows, although its incident leaves the message out", async () => {
  const project = await projectWith([path(START, user('ship', 'camunda:assignee="${staff.next()}"'))], {
    functions: { staff: { next: bankIsDown } },
  });

  expect(`${await project.start('order')}`).toContain('function "staff.next": TypeError: The bank is down.');
});

test.each([
  [{ total: Number.NaN }, '"total" is NaN, which JSON cannot hold.'],
  [{ note: 'a\0b' }, 'result.note contains a NUL character.'],
  [{ iban: 2 ** 60 }, 'result.iban has more digits than a number can keep.'],
  [{ scan: 'x'.repeat(600_000) }, 'it is over the limit of 524288 bytes.'],
])('a result that cannot be stored is an incident at once (%#)', async (result, fault) => {
  const handler = vi.fn(() => result);

  const order = await (await projectWith(guarded, { tasks: { charge: handler } })).start('order');

  expect(handler).toHaveBeenCalledOnce();
  expect(order.incidents[0]?.message).toBe(`The result of "charge" cannot be stored: ${fault}`);
});

test('a time limit that is too long for a timer does not end the handler at once', async () => {
  const handler = () => new Promise<void>((resolve) => setTimeout(resolve, 5));

  const order = await (await projectWith(charge, { tasks: { charge: { handler, timeoutMs: 2 ** 32 } } })).start(
    'order',
  );

  expect(order.incidents).toEqual([]);
});

test('a handler that outlasts its time limit is aborted', async () => {
  const signals: AbortSignal[] = [];
  const handler = ({ signal }: Task) => new Promise<void>(() => signals.push(signal));

  const order = await (await projectWith(charge, { tasks: { charge: { handler, timeoutMs: 1 } } })).start('order');

  expect(signals.map(({ aborted }) => aborted)).toEqual([true, true, true]);
  expect(order.incidents[0]?.code).toBe('HANDLER_TIMED_OUT');
});

test('a BPMN error leads to its boundary event with its data, and any other is an incident', async () => {
  const project = await projectWith([...charge, path(errorBoundary('declined', 'charge', 'DECLINED'), user('phone'))]);
  const throwing = (code: string) => ({ charge: () => Promise.reject(new BpmnError(code, 'No.', { tries: 1 })) });

  const caught = await project.start('order', {}, { tasks: throwing('DECLINED') });
  const uncaught = await project.start('order', {}, { tasks: throwing('STOLEN') });

  expect([caught.open, caught.dossier]).toEqual([['phone'], { tries: 1 }]);
  expect(uncaught.incidents).toMatchObject([{ elementId: 'charge', code: 'ERROR_NOT_CAUGHT' }]);
});

test('a retry of an inline stretch calls all its handlers again', async () => {
  const inline = (id: string) => service(id, '', 'caseline:inline="true"');
  const reserve = vi.fn(() => ({ reserved: true }));
  const tasks = { reserve, charge: vi.fn().mockImplementationOnce(bankIsDown) };
  const project = await projectWith([path(START, inline('reserve'), inline('charge'))], { tasks });

  const order = await project.start('order');

  expect(reserve).toHaveBeenCalledTimes(2);
  expect([order.status, order.passed]).toEqual(['completed', ['start', 'reserve', 'charge']]);
});

test('a case can leave to the test a task that the project has a handler for', async () => {
  const project = await projectWith(charge, { tasks: { charge: () => ({ paid: true }) } });

  const order = await project.start('order', { total: 5 }, { tasks: { charge: undefined } });

  expect(order.task('charge')).toMatchObject({ taskType: 'charge', dossier: { total: 5 } });
});

test('a case has the log of its model and of the attempts that counted', async () => {
  function handler({ log, attempt }: Task) {
    log(`Charged in attempt ${attempt}.`);
    if (attempt === 1) bankIsDown();
  }
  const logged = [path(START, service('charge'), user('ship', 'caseline:log="Shipped."'))];
  const order = await (await projectWith(logged, { tasks: { charge: handler } })).start('order');

  await order.complete('ship');

  expect(order.log).toEqual(['Charged in attempt 2.', 'Shipped.']);
});
