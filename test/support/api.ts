// A small client for tests and benchmarks. It is built on node:http, which costs a third of fetch for each request.
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { until } from './until.js';

export const waiting = { prefer: 'wait=60' };

export class Api {
  readonly #agent = new Agent({ keepAlive: true });

  constructor(
    readonly url: string,
    readonly token: string,
  ) {}

  /** A string or buffer is sent as it is, anything else as JSON. */
  async call(method: string, path: string, body?: unknown, headers = {}) {
    const sent = request(this.url + path, {
      method,
      agent: this.#agent,
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json', ...headers },
    });
    sent.end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
    const [response] = await once(sent, 'response');
    // A server that refuses a large body hangs up while it is still being sent.
    sent.on('error', () => {});
    const reply = await text(response);
    const isText = response.headers['content-type']?.startsWith('text/plain');
    return {
      status: response.statusCode,
      headers: response.headers,
      body: isText ? reply : reply ? JSON.parse(reply) : undefined,
    };
  }

  get(path: string, headers?: object) {
    return this.#succeed('GET', path, undefined, headers);
  }

  post(path: string, body: unknown = {}, headers?: object) {
    return this.#succeed('POST', path, body, headers);
  }

  deploy(model: { xml(): string }) {
    return this.post('/v1/deployments', model.xml());
  }

  /** Starts a case, and returns it once it is at rest. */
  run(type: string, dossier = {}, more = {}) {
    return this.post('/v1/cases', { type, dossier, ...more }, waiting);
  }

  start(type: string, dossier = {}, more = {}) {
    return this.post('/v1/cases', { type, dossier, ...more });
  }

  /** Hands in the open task at this element, and returns the case once it is at rest. */
  complete(found, elementId: string, dossier = {}) {
    return this.post(`/v1/tasks/${taskAt(found, elementId).id}/complete`, { dossier }, waiting);
  }

  /** Returns the case once the message has reached it and it is at rest. */
  message({ id }, name: string, payload = {}, more = {}) {
    return this.post('/v1/messages', { caseId: id, name, payload, ...more }, waiting);
  }

  /** The status and the code of an answer, such as "409 CASE_LOCKED". */
  async verdict(path: string, body: unknown = {}) {
    const reply = await this.call('POST', path, body);
    return [reply.status, ...(reply.status >= 400 ? [reply.body.code] : [])].join(' ');
  }

  /** A case worker, unless `rights` has other roles. */
  async as(user: string, rights = {}) {
    return new Api(this.url, (await this.post('/v1/api-keys', { user, roles: ['case-worker'], ...rights })).token);
  }

  /** Returns the case once the condition holds for it. */
  caseWhen(id: string, condition) {
    return until(
      () => this.get(`/v1/cases/${id}`),
      (found) => condition(found),
    );
  }

  completed(id: string) {
    return this.caseWhen(id, ({ status }) => status === 'completed');
  }

  async steps(id: string) {
    const { items } = await this.get(`/v1/cases/${id}/history?limit=1000`);
    return items.flatMap(({ steps }) => steps);
  }

  /** The steps of these types, each as "type elementId actor". */
  async story({ id }, types: RegExp) {
    const steps = (await this.steps(id)).filter(({ type }) => types.test(type));
    return steps.map(({ type, elementId, actor }) => [type, elementId, actor].filter(Boolean).join(' '));
  }

  async #succeed(method: string, path: string, body: unknown, headers?: object) {
    const reply = await this.call(method, path, body, headers);
    if (reply.status >= 300) throw new Error(`${method} ${path} answered ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
}

export const taskAt = ({ tasks }, elementId: string) => tasks.find((task) => task.elementId === elementId);

export const taskPath = (found, elementId: string, verb: string) => `/v1/tasks/${taskAt(found, elementId).id}/${verb}`;

/** Runs `work` for each index, with at most `width` under way at a time. */
export async function inParallel<Result>(count: number, width: number, work: (index: number) => Promise<Result>) {
  const results: Result[] = [];
  let next = 0;
  async function lane() {
    for (let index = next++; index < count; index = next++) results[index] = await work(index);
  }
  await Promise.all(Array.from({ length: width }, lane));
  return results;
}
