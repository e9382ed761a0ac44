import { expect, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { Api, waiting } from '../support/api.js';
import { everyRow } from '../support/every-row.js';
import { asking, bareNamespace } from '../support/on-stack.js';
import { describeOnStack } from '../support/stack.js';
import { readWholeTopic } from '../support/topics.js';
import { until } from '../support/until.js';

describeOnStack('two tenants in one process', () => {
  test('start and fail apart, and share nothing under the same names', async () => {
    const spaces = [await bareNamespace(), await bareNamespace()];
    const [first, second] = spaces;
    const own = (name: string, { name: namespace }) => `CASELINE_${name}_FOR_${namespace.toUpperCase()}`;
    const env = {
      CASELINE_NAMESPACE: '',
      CASELINE_TENANTS: `${first.name},${second.name}`,
      CASELINE_PARTITIONS: '1',
      CASELINE_AUDIT_STORE: 'true',
      ...Object.fromEntries(spaces.map((ns) => [own('ADMIN_TOKEN', ns), `token-of-${ns.name}`])),
    };

    // The first tenant's setup fails, and the second's goes on.
    const noDatabase = Object.assign(new URL(first.env.CASELINE_DATABASE_URL), { pathname: '/missing' }).href;
    const partly = await first.cli(['setup'], { ...env, [own('DATABASE_URL', first)]: noDatabase });
    expect(partly.code).toBe(1);
    expect(partly.output).toContain(`"${first.name}" could not be set up`);
    expect(partly.output).toContain(`"${second.name}" is set up`);

    // The second is served meanwhile, and the first joins with no restart.
    const server = first.launch('api,processor,worker,lists', env);
    const { api: anyone } = await first.whenReady(server);
    const admins = spaces.map(({ name }) => new Api(anyone.url, `token-of-${name}`));
    const readiness = () => Promise.all(admins.map(async (api) => (await api.call('GET', '/readyz')).status));
    expect(await readiness()).toEqual([503, 200]);
    expect(await admins[0].verdict('/v1/cases', { type: 'order' })).toBe('503 NOT_READY');
    await server.printed(new RegExp(`"namespace":"${first.name}".*could not start.*is not set up`));
    await first.setUp({ ...env, CASELINE_NAMESPACE: first.name });
    await until(readiness, ([status]) => status === 200);

    first.board.handler = ({ tenant }) => ({ servedFor: tenant });
    const order = model('order')
      .serviceTask('ask', asking)
      .receiveTask('paid')
      .catchEvent('audited', { signal: 'audit' })
      .end();
    const same = { 'idempotency-key': 'same', ...waiting };
    const users = [];
    const cases = [];
    for (const [index, admin] of admins.entries()) {
      await admin.deploy(order);
      users[index] = await admin.as('ann', { roles: ['system', 'operator'] });
      cases[index] = await users[index].post('/v1/cases', { type: 'order', businessKey: 'A-1' }, same);
    }
    const pay = (index: number) =>
      users[index].post(
        '/v1/messages',
        { name: 'paid', id: 'm1', correlationKey: 'A-1', payload: { paidIn: spaces[index].name } },
        same,
      );
    const audit = (index: number) =>
      users[index].post('/v1/signals', { name: 'audit', id: 's1', payload: { auditedIn: spaces[index].name } }, same);

    await pay(0);
    await pay(1);
    for (const index of [0, 1]) {
      await audit(index);
      await users[index].completed(cases[index].id);
    }

    for (const [index, ns] of spaces.entries()) {
      const [other, theirs] = [spaces[1 - index], cases[1 - index]];
      const events = await until(
        async () =>
          (await readWholeTopic(ns.kafka, `${ns.name}.case-events`)).map(({ key, value }) => `${key} ${value}`).join(),
        (text) => text.includes(cases[index].id),
      );
      const { dossier } = await users[index].get(`/v1/cases/${cases[index].id}`);
      expect(dossier).toEqual({ servedFor: ns.name, paidIn: ns.name, auditedIn: ns.name });
      for (const path of ['/v1/lists/cases', '/v1/audit']) {
        const page = await until(
          async () => JSON.stringify(await admins[index].get(path)),
          (text) => text.includes(cases[index].id),
        );
        expect(page).not.toContain(theirs.id);
      }
      expect(`${await everyRow(ns.db)} ${events}`).not.toMatch(new RegExp(`${other.name}|${theirs.id}`));
      expect((await admins[index].get('/v1/cases')).items).toMatchObject([{ id: cases[index].id }]);
    }
    expect((await server.stop()).code).toBe(0);
  });
});
