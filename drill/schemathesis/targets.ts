import { once } from 'node:events';
import { createServer } from 'node:http';
import { bodies, rows } from '../../test/rights/route-table.js';
import { targetsIn } from '../../test/rights/targets.js';

/** Makes a real case, task, incident or whatever else an operation acts on, each time that hooks.py asks for one. */
export async function serveTargets(caseline) {
  const { api } = caseline;
  const makers = await targetsIn(caseline, { another: api, 'case-worker': await api.as('worker') }, [
    'admin',
    'worker',
  ]);

  async function targetOf(operation: string) {
    const route = operation.replace(/\{\w+Id\}/, ':other').replace(/\{(\w+)\}/g, ':$1');
    const row = rows.find(({ method, url }) => `${method} ${url}` === route);
    return { body: bodies[route.split('/').at(-1)], ...(await makers[row.target](api)) };
  }

  const server = createServer(async (request, response) => {
    const operation = new URL(request.url, 'http://targets').searchParams.get('operation');
    // A generated batch may have cancelled the case that was being prepared. That request then goes as it was generated.
    response.end(JSON.stringify(await targetOf(operation).catch(() => ({}))));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}
