// What the example's scenarios cannot show, since they run without its handlers.
import { createHmac } from 'node:crypto';
import { testProject } from 'caseline/testing';
import { expect, test } from 'vitest';
import config from '../examples/permit/caseline.config.js';

const secret = 'shared-with-payments';
const project = await testProject({
  ...config,
  folder: 'examples/permit',
  credentials: { payments: { token: secret } },
});
const application = { address: '12 Quay Street', floorArea: 85 };

test.each([
  [{ approved: true }, 'issued'],
  [{ approved: false }, 'refused'],
  [{}, 'refused'],
])('after a review of %j the permit is %s', async (review, end) => {
  const permit = await project.start('permit', application);

  await permit.complete('review', review);

  permit.expect({ status: 'completed', passed: { [end]: 1 } });
});

test('the payment service can verify the link to pay', async () => {
  const permit = await project.start('permit', application);

  const order = `${permit.dossier.reference}.1270`;
  const signature = createHmac('sha256', secret).update(order).digest('base64url');
  expect(permit.metadata.links).toMatchObject([{ url: `https://pay.example/${order}.${signature}` }]);
});
