import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { testProject } from '../../sdk/testing/index.js';
import { model } from '../engine/model-builder.js';
import { temporaryFolder } from '../support/folders.js';

export const bankContract = resolve('test/services/contracts/bank/openapi.yaml');
export const landContract = resolve('test/services/contracts/land/registry.wsdl');
export const landFiles = Object.fromEntries(
  ['registry.wsdl', 'parties.xsd'].map((name) => [name, readFileSync(resolve(landContract, '..', name), 'utf8')]),
);

export const charged = { id: 'ch_1', amount: 5 };
export const charge = {
  operation: 'createCharge',
  request: () => ({ body: { amount: 5, card: '4000-0002' } }),
  reply: ({ id }) => ({ receipt: id }),
};

type Seen = Pick<IncomingMessage, 'method' | 'url' | 'headers'> & { body: string };
/** A body that is no text or buffer is sent as JSON. */
type Reply = [status: number, body?: unknown, headers?: object];
type Answer = (request: Seen, response: ServerResponse) => Reply | undefined | Promise<Reply>;

/** A server on loopback that keeps what it was sent. Where `answer` returns nothing, the response is left to it. */
export async function startServer(answer: Answer, cleanUp = onTestFinished) {
  const mock = { answer, seen: [] as Seen[], url: '' };
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const seen = { method, url, headers, body: `${await buffer(request)}` };
    mock.seen.push(seen);
    const [status, body = '', more] = (await mock.answer(seen, response)) ?? [];
    if (!status) return;
    const isRaw = typeof body === 'string' || Buffer.isBuffer(body);
    response.writeHead(status, { ...(!isRaw && { 'content-type': 'application/json' }), ...more });
    response.end(isRaw ? body : JSON.stringify(body));
  });
  mock.url = await listen(server, cleanUp);
  return mock;
}

export async function listen(server: ReturnType<typeof createServer>, cleanUp = onTestFinished): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUp(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export const job = (id = 'job', kind = 'serviceTask') =>
  model(id)[kind]('call').end().boundary('declined', 'call', { error: 'DECLINED' }).userTask('ring');

/** A project whose one task makes this call to the service "bank". */
export function projectCalling(url: string, call: object, service: object = {}, credentials?: object) {
  return testProject({
    folder: temporaryFolder({ 'job.bpmn': job().xml() }),
    models: ['job.bpmn'],
    services: { bank: { contract: bankContract, ...service } },
    urls: { bank: url },
    credentials: { bank: credentials },
    tasks: { call: { service: 'bank', ...call } },
  });
}

export const runCall = async (...given: Parameters<typeof projectCalling>) =>
  (await projectCalling(...given)).start('job');
