import { once } from 'node:events';
import { createServer, request } from 'node:http';

/** A proxy that gives each request to the next server in turn, and answers 502 where that one fails. It repeats nothing. */
export async function startRoundRobin(urls: string[]) {
  let turn = 0;
  const seen: { url: string; path: string; status: number }[] = [];
  const server = createServer((incoming, outgoing) => {
    const url = urls[turn++ % urls.length];
    const passed = request(url + incoming.url, { method: incoming.method, headers: incoming.headers, agent: false });
    outgoing.on('close', () => {
      seen.push({ url, path: incoming.url, status: outgoing.statusCode });
      passed.destroy();
    });
    passed.on('response', (answer) =>
      answer.on('error', () => outgoing.destroy()).pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    passed.on('error', () => (outgoing.headersSent ? outgoing.destroy() : outgoing.writeHead(502).end('Bad gateway')));
    incoming.pipe(passed);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    seen,
    stop: () => void server.close().closeAllConnections(),
  };
}
