import { model } from '../../test/engine/model-builder.js';
import { type Api, waiting } from '../../test/support/api.js';

export const order = model('order')
  .userTask('approve')
  .serviceTask('bill', { 'camunda:topic': 'bill' })
  .catchEvent('paid', { message: 'paid' })
  .end()
  .boundary('late', 'approve', { duration: 'PT1H' })
  .end('dropped');

const dossier = { customer: 'Harbour Bakery', amount: 1270, note: 'x'.repeat(245) };

/** One case from its start to its end, by way of all that leaves rows behind. Throws unless it ends. */
export async function placeOrder(api: Api, number: number): Promise<void> {
  const businessKey = `order-${number}`;
  const once = { ...waiting, 'idempotency-key': businessKey };
  const started = await api.post('/v1/cases', { type: 'order', businessKey, dossier }, once);
  if (number % 50 === 0) {
    await api.post('/v1/signals', { name: 'stocktaking', ttl: 0 });
    await api.post('/v1/batches', { action: 'cancel-cases', ids: [started.id] });
    await api.caseWhen(started.id, ({ status }: { status: string }) => status === 'cancelled');
    return;
  }
  // It comes before the case waits for it, and is buffered.
  await api.post('/v1/messages', { name: 'paid', id: businessKey, correlationKey: businessKey, ttl: 30 });
  const { status } = await api.complete(started, 'approve', { approved: true });
  if (status !== 'completed') throw new Error(`Case ${started.id} did not complete.`);
}
