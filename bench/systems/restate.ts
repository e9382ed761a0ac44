import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { choosePorts, LOOPBACK } from '../../cli/stack/ports.js';
import { acceptsConnections, answersOk } from '../../cli/stack/probes.js';
import { until } from '../../test/support/until.js';
import { dossier, orderDossier } from '../models/index.js';
import { install } from '../peers/install.js';
import { launch, nodeScript } from '../peers/launch.js';
import { Http } from '../tools/http.js';
import type { StartSystem } from './system.js';

export const startRestate: StartSystem = async (ground) => {
  const installed = await install('restate', 'package.json', ground);
  const ports = await choosePorts(join(ground.folder, 'ports.json'), ['node', 'ingress', 'admin', 'service']);
  const urlOf = (name: keyof typeof ports) => `http://${LOOPBACK}:${ports[name]}`;

  const binary = `@restatedev/restate-server-${process.platform}-${process.arch}/bin/restate-server`;
  const server = { command: join(installed, 'node_modules', binary), args: [], env: settingsFor(ports) };
  const script = await nodeScript('restate/service.mjs', installed, ground);
  // By default the SDK logs two lines for each invocation.
  const service = { ...script, env: { PORT: `${ports.service}`, RESTATE_LOGGING: 'WARN' } };
  const processes = {
    Restate: await launch('restate', server, () => answersOk(`${urlOf('admin')}/health`), ground),
    'Restate service': await launch('service', service, () => acceptsConnections(ports.service), ground),
  };

  const [admin, ingress] = [new Http(urlOf('admin'), { accept: 'application/json' }), new Http(urlOf('ingress'))];
  ground.defer(() => Promise.all([admin.close(), ingress.close()]));
  await admin.post('/deployments', { uri: urlOf('service') });
  await until(() => answersOk(`${urlOf('ingress')}/restate/health`));
  // A query fails until every partition has started.
  await until(() => finished().catch((error) => error), Number.isInteger);

  async function finished(): Promise<number> {
    const { rows } = await admin.post('/query', {
      query: `select count(*) as cases from sys_invocation_status
              where target_handler_name = 'run' and status = 'completed' and completion_result = 'success'`,
    });
    return rows[0].cases;
  }
  return { ...loadsOn(ingress), processes, finished };
};

/** Its log is synced to disk by default. It has no setting against asking GitHub for its newest release as it starts. */
const settingsFor = (ports: Record<'node' | 'ingress' | 'admin', number>) => ({
  RESTATE_LISTEN_MODE: 'tcp',
  RESTATE_BIND_ADDRESS: `${LOOPBACK}:${ports.node}`,
  RESTATE_ADVERTISED_ADDRESS: `http://${LOOPBACK}:${ports.node}`,
  RESTATE_INGRESS__BIND_ADDRESS: `${LOOPBACK}:${ports.ingress}`,
  RESTATE_ADMIN__BIND_ADDRESS: `${LOOPBACK}:${ports.admin}`,
  RESTATE_DEFAULT_NUM_PARTITIONS: '4', // The default of 24 is slower on two cores.
  RESTATE_DISABLE_TELEMETRY: 'true',
  RESTATE_LOG_FILTER: 'warn', // By default it logs each invocation.
});

function loadsOn(ingress: Http) {
  const [stepsBody, orderBody] = [JSON.stringify(dossier), JSON.stringify(orderDossier)];
  const runSteps = () => ingress.post('/steps/run', stepsBody);

  async function driveOrder(): Promise<void> {
    const key = randomUUID();
    await ingress.post(`/order/${key}/run/send`, orderBody);
    await ingress.post(`/order/${key}/approve`, { approved: true });
    await ingress.post(`/order/${key}/pay`, { paid: true });
    await ingress.get(`/restate/workflow/order/${key}/attach`);
  }
  return {
    steps: { callers: 256, drive: runSteps },
    // Each order sleeps for a second, so it takes many to keep the cores busy.
    orders: { callers: 1024, drive: driveOrder },
    runSteps,
  };
}
