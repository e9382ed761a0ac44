import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { choosePorts, LOOPBACK } from '../../cli/stack/ports.js';
import { answersOk } from '../../cli/stack/probes.js';
import { dossier, order, orderDossier, threeSteps } from '../models/index.js';
import { emptyDatabase } from '../peers/database.js';
import { install } from '../peers/install.js';
import { launch } from '../peers/launch.js';
import { watch } from '../peers/operaton/watch.js';
import { Http } from '../tools/http.js';
import type { StartSystem } from './system.js';

const pathOf = (file: string) => fileURLToPath(new URL(file, import.meta.url));

export const startOperaton: StartSystem = async (ground) => {
  const installed = await install('operaton', 'pom.xml', ground);
  const { url, count } = await emptyDatabase('operaton', ground);
  const { port } = await choosePorts(join(ground.folder, 'ports.json'), ['port']);
  const origin = `http://${LOOPBACK}:${port}`;

  const isUp = () => answersOk(`${origin}/engine-rest/engine`);
  const serverPid = await launch('operaton', server(installed, url, port), isUp, ground);
  await deployModels(origin);
  const worker = {
    command: process.execPath,
    args: [pathOf('../../node_modules/.bin/jiti'), pathOf('../peers/operaton/worker.ts')],
    env: { OPERATON_URL: origin },
  };
  const workerPid = await launch('worker', worker, isUp, ground);

  const http = new Http(origin);
  ground.defer(() => http.close());
  return {
    ...loadsOn(http, () => count('act_ru_execution where parent_id_ is null')),
    processes: { Operaton: serverPid, 'Operaton worker': workerPid, PostgreSQL: ground.stack.servers.postgres.pid },
    finished: () => count(`act_hi_procinst where state_ = 'COMPLETED'`),
  };
};

function server(installed: string, database: URL, port: number) {
  // The collector with the best throughput, and a heap that need not grow.
  const jvm = ['-XX:+UseParallelGC', '-Xms1g', '-Xmx1g', '-Djava.net.preferIPv4Stack=true'];
  return {
    command: 'java',
    args: [...jvm, '-cp', join(installed, 'lib', '*'), pathOf('../peers/operaton/Server.java')],
    env: {
      SERVER_PORT: `${port}`,
      SPRING_CONFIG_LOCATION: `file:${pathOf('../peers/operaton/application.properties')}`,
      SPRING_DATASOURCE_URL: `jdbc:postgresql://${database.host}${database.pathname}`,
      SPRING_DATASOURCE_USERNAME: decodeURIComponent(database.username),
      SPRING_DATASOURCE_PASSWORD: decodeURIComponent(database.password),
    },
  };
}

async function deployModels(origin: string): Promise<void> {
  const body = new FormData();
  body.set('steps', new Blob([threeSteps.xml()]), 'three-steps.bpmn');
  body.set('order', new Blob([order.xml()]), 'order.bpmn');
  const response = await fetch(`${origin}/engine-rest/deployment/create`, { method: 'POST', body });
  if (!response.ok) throw new Error(`Operaton refused the models: ${await response.text()}`);
}

function loadsOn(http: Http, count: () => Promise<number>) {
  // Each variable is a row, so a dossier is cheapest in as few as can hold it.
  const stepsBody = JSON.stringify({ variables: { dossier: { type: 'String', value: JSON.stringify(dossier) } } });
  const orderBody = JSON.stringify({
    variables: {
      customer: { type: 'String', value: orderDossier.customer },
      lines: { type: 'Bytes', value: btoa(JSON.stringify(orderDossier.lines)) },
    },
  });
  const yes = { type: 'Boolean', value: true };
  const start = (key: string, body: string) => http.post(`/engine-rest/process-definition/key/${key}/start`, body);
  const userTaskOf = watch(100, async () => {
    const tasks: { id: string; processInstanceId: string }[] = await http.get('/engine-rest/task');
    return tasks.map(({ id, processInstanceId }) => [processInstanceId, id]);
  });
  const endOf = watch(10, async (processInstanceIds) => {
    const query = { processInstanceIds, completed: true };
    const ended: { id: string; state: string }[] = await http.post('/engine-rest/history/process-instance', query);
    return ended.map(({ id, state }) => [id, state]);
  });

  async function runSteps(): Promise<void> {
    const { id } = await start('steps', stepsBody);
    if ((await endOf(id)) !== 'COMPLETED') throw new Error(`Case ${id} did not complete.`);
  }
  async function driveOrder(): Promise<void> {
    const { id } = await start('order', orderBody);
    await http.post(`/engine-rest/task/${await userTaskOf(id)}/complete`, { variables: { approved: yes } });
    await http.post('/engine-rest/message', {
      messageName: 'paid',
      processInstanceId: id,
      processVariables: { paid: yes },
    });
  }
  return {
    steps: { callers: 4, drive: () => start('steps', stepsBody), underWay: { most: 200, count } },
    orders: { callers: 32, drive: driveOrder, underWay: { most: 200, count } },
    runSteps,
  };
}
