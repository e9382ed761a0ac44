import { execSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { taskAt, waiting } from '../support/api.js';
import { Cli, runCli } from '../support/cli.js';
import { briefRun, preparedDataFolder, startDev } from '../support/dev.js';
import { temporaryFolder } from '../support/folders.js';

test('the printed curl line starts a permit, which is still there after kill -9, and runs to its end', async () => {
  const env = await preparedDataFolder();
  const first = await startDev('examples/permit', env);
  const permit = JSON.parse(execSync(`${first.curl} --silent`, { encoding: 'utf8' }));
  const inFlight = await first.api.start('permit', { address: '3 Mill Lane', floorArea: 900 });

  await first.stop('SIGKILL');
  const { api } = await startDev('examples/permit', { ...env, CASELINE_WORKER_LEASE_MS: '500' });

  expect(api.token).toBe(first.api.token);
  expect(await api.get(`/v1/cases/${permit.id}`)).toEqual(permit);
  const approval = { dossier: { approved: true } };
  const granted = await api.post(`/v1/tasks/${taskAt(permit, 'review').id}/complete`, approval, waiting);
  expect(granted).toMatchObject({
    status: 'completed',
    dossier: { fee: 1270, decision: expect.stringMatching(/granted/) },
  });
  expect((await api.completed(inFlight.id)).dossier.decision).toMatch(/refused/);
});

test('it runs in an empty folder, and takes models from the command line', async () => {
  const dev = await startDev(temporaryFolder(), {});
  const files = temporaryFolder({
    'good/a.bpmn': model('a').end().xml(),
    'good/deeper/b.bpmn': model('b').end().xml(),
    'bad.bpmn': model('bad').element('complexGateway', 'tangle').xml(),
  });

  const refused = await runCli(['deploy', files], dev.clientEnv);
  const deployed = await runCli(['deploy', `${files}/good`], dev.clientEnv);

  expect(refused).toMatchObject({
    code: 1,
    output: expect.stringMatching(/bad\.bpmn#tangle: .*Nothing was deployed/s),
  });
  expect(deployed).toMatchObject({ code: 0, output: 'Deployed a, version 1\nDeployed b, version 1\n' });
  expect((await dev.stop('SIGINT')).code).toBe(0);
});

test('the least config runs, with no import and nothing installed, and a second process on its data is refused', async () => {
  const project = temporaryFolder({
    'caseline.config.js': `export default { models: ['models'], tasks: { 'charge-card': async () => ({ paid: true }) } }`,
    'models/order.bpmn': model('order').serviceTask('charge-card').end().xml(),
  });
  const env = { ...(await preparedDataFolder()), CASELINE_PORT: '0' };

  const { api } = await startDev(project, env);
  const second = await runCli(['dev', '--project', project], env);

  expect(second).toMatchObject({ code: 1, output: expect.stringContaining('Another Caseline process is using') });
  expect(await api.run('order')).toMatchObject({ status: 'completed', dossier: { paid: true } });
});

test.each([
  ['export default { modles: [] }', /config may not have "modles"/],
  ['export default { tasks: { pay: 3 } }', /tasks\.pay\.handler/],
  ['export default { tasks: { pay: { handler() {}, pool: "dmz" } } }', /names the pool "dmz". Add it to "pools"/],
  ['export const config = {}', /has no default export/],
  ['export default {', /cannot be loaded/],
  ['export default { models: ["nowhere"] }', /There is no model or folder .*nowhere/],
])('the config %s is refused', async (config, message) => {
  const project = temporaryFolder({ 'caseline.config.ts': config });

  const ended = await new Cli(['dev', '--project', project], {}, briefRun).ended();

  expect(ended).toMatchObject({ code: 1, output: expect.stringMatching(message) });
  expect(readdirSync(project), 'No data folder was made').toEqual(['caseline.config.ts']);
});
