import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { examplesOf } from '../../support/manual.js';
import { Namespace } from '../../support/namespace.js';
import { freshNamespace } from '../../support/on-stack.js';
import { describeOnStack, stackSettings } from '../../support/stack.js';
import { until } from '../../support/until.js';

const project = 'examples/orders';

describeOnStack('the order example', () => {
  test("a shop's own outbox, table and connector start and finish cases, as its README says", async () => {
    // The shop names its connector, slot, publication and schema as a namespace does, so it is removed like one.
    const shop = new Namespace(stackSettings, project);
    onTestFinished(() => shop.remove());
    const ns = await freshNamespace({ SHOP_NAME: shop.name }, project);
    const { api } = await ns.serve();
    await api.post('/v1/deployments', readFileSync(`${project}/models/fulfilment.bpmn`));

    const script = examplesOf(`${project}/README.md`, 'sh').join('\n');
    await promisify(execFile)('bash', ['-euc', script], { env: { ...process.env, ...ns.env } });

    await until(async () => (await ns.completedCases()) === 2);
    const { items } = await api.get('/v1/cases?type=fulfilment');
    const cases = await Promise.all(items.map(({ id }) => api.get(`/v1/cases/${id}`)));
    expect(Object.fromEntries(cases.map(({ businessKey, dossier }) => [businessKey, dossier]))).toEqual({
      'A-1': { orderId: 'A-1', item: 'teapot', cents: 2400, paidCents: 2400, parcel: 'P-A-1' },
      'A-2': { orderId: 'A-2', item: 'kettle', cents: 5900 },
    });
    expect(await ns.count('caseline.dead_letters')).toBe(0);
  });
});
