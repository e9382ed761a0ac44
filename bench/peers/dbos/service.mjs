import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { DBOS } from '@dbos-inc/dbos-sdk';

const nothing = async () => {};
const anHour = { timeoutSeconds: 3600 };

const steps = DBOS.registerWorkflow(
  async () => {
    await DBOS.runStep(nothing, { name: 'a' });
    await DBOS.runStep(nothing, { name: 'b' });
    await DBOS.runStep(nothing, { name: 'c' });
  },
  { name: 'steps' },
);

const order = DBOS.registerWorkflow(
  async ({ lines }) => {
    const price = async () => lines.reduce((sum, line) => sum + line.quantity * line.price, 0);
    const total = await DBOS.runStep(price, { name: 'price' });
    const approval = await DBOS.recv('approval', anHour);
    const payment = await DBOS.recv('payment', anHour);
    await DBOS.sleepSeconds(1);
    await DBOS.runStep(nothing, { name: 'ship' });
    return { total, ...approval, ...payment };
  },
  { name: 'order' },
);

const routes = {
  '/steps': (dossier) => steps(dossier),
  '/orders': async (dossier) => ({ id: (await DBOS.startWorkflow(order)(dossier)).workflowID }),
  '/messages': ({ id, topic, message }) => DBOS.send(id, message, topic),
};

DBOS.setConfig({
  name: 'bench',
  systemDatabaseUrl: process.env.DATABASE_URL,
  systemDatabasePoolSize: 20, // Neither 10 nor 40 is clearly faster.
  logLevel: 'warn',
});
await DBOS.launch();

createServer(async (request, response) => {
  try {
    response.end(JSON.stringify(await routes[request.url](await json(request))));
  } catch (error) {
    response.writeHead(500).end(String(error));
  }
}).listen({ port: process.env.PORT, host: '127.0.0.1' });
