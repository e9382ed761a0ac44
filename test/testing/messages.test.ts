import { expect, test } from 'vitest';
import { path, projectWith, START, user } from './projects.js';

const receive = '<receiveTask id="wait" messageRef="funded" caseline:correlationKey="${account}"/>';

test('a message with a key reaches only the subscription with that key', async () => {
  const order = await (await projectWith([path(START, receive, user('ship'))])).start('order', { account: 7 });

  expect((await order.message('funded', {}, '8')).open).toEqual([]);
  expect((await order.message('funded', {}, '7')).open).toEqual(['ship']);
});

test('a case shows what it has thrown, and gets what is for its own key', async () => {
  const send = `<sendTask id="tell" messageRef="funded">
    <extensionElements><camunda:in source="amount" target="paid"/></extensionElements></sendTask>`;
  const project = await projectWith([path(START, send, receive)]);

  const order = await project.start('order', { account: 'A', amount: 5 }, { businessKey: 'A' });

  expect(order.sent).toEqual([{ kind: 'message', name: 'funded', correlationKey: 'A', payload: { paid: 5 } }]);
  order.expect({ status: 'completed', dossier: { paid: 5 } });
});
