import { join } from 'node:path';
import { choosePorts, LOOPBACK } from '../../cli/stack/ports.js';
import { acceptsConnections } from '../../cli/stack/probes.js';
import { dossier, orderDossier } from '../models/index.js';
import { emptyDatabase } from '../peers/database.js';
import { install } from '../peers/install.js';
import { launch, nodeScript } from '../peers/launch.js';
import { Http } from '../tools/http.js';
import type { StartSystem } from './system.js';

export const startDbos: StartSystem = async (ground) => {
  const installed = await install('dbos', 'package.json', ground);
  const { url, count } = await emptyDatabase('dbos', ground);
  const { port } = await choosePorts(join(ground.folder, 'ports.json'), ['port']);
  const script = await nodeScript('dbos/service.mjs', installed, ground);
  const service = { ...script, env: { PORT: `${port}`, DATABASE_URL: url.href } };
  const pid = await launch('dbos', service, () => acceptsConnections(port), ground);
  const http = new Http(`http://${LOOPBACK}:${port}`);
  ground.defer(() => http.close());

  const [stepsBody, orderBody] = [JSON.stringify(dossier), JSON.stringify(orderDossier)];
  const runSteps = () => http.post('/steps', stepsBody);
  const withStatus = (status: string) => count(`dbos.workflow_status where status = '${status}'`);

  async function driveOrder(): Promise<void> {
    const { id } = await http.post('/orders', orderBody);
    await http.post('/messages', { id, topic: 'approval', message: { approved: true } });
    await http.post('/messages', { id, topic: 'payment', message: { paid: true } });
  }
  return {
    processes: { DBOS: pid, PostgreSQL: ground.stack.servers.postgres.pid },
    steps: { callers: 256, drive: runSteps },
    orders: { callers: 64, drive: driveOrder, underWay: { most: 1000, count: () => withStatus('PENDING') } },
    runSteps,
    finished: () => withStatus('SUCCESS'),
  };
};
