import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

type Answer = [status: number, body?: unknown];
type Task = { state: string; trace?: string };

/** Enough of Kafka Connect's REST API for one connector, named "permits". */
export class FakeConnect {
  config: Record<string, string> | undefined;
  task: Task = { state: 'RUNNING' };
  taskAfterRestart: Task = { state: 'RUNNING' };
  /** Answers for the next PUTs, in place of accepting them. */
  refusals: Answer[] = [];
  /** The method of every request that is not a GET. */
  readonly writes: string[] = [];
  authorization: string | undefined;

  readonly #server = createServer(async (request, response) => {
    const { method = '', url = '', headers } = request;
    this.authorization = headers.authorization;
    if (method !== 'GET') this.writes.push(method);
    const [status, body] = this.#answer(`${method} ${url.replace('/connectors/permits', '')}`, await text(request));
    response.writeHead(status).end(JSON.stringify(body));
  });

  /** Resolves to its URL. It closes after the test. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => this.close());
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.#server.close();
  }

  #answer(route: string, body: string): Answer {
    if (route === 'PUT /config') {
      const refusal = this.refusals.shift();
      if (refusal) return refusal;
      this.config = { ...JSON.parse(body), name: 'permits' };
      return [201, {}];
    }
    if (!this.config) return [404, { message: 'Connector permits not found' }];
    switch (route) {
      case 'GET /config':
        return [200, this.config];
      case 'GET /tasks':
        return [200, [{ config: this.config }]];
      case 'GET /status':
        return [200, { connector: { state: 'RUNNING' }, tasks: [this.task] }];
      case 'POST /restart?includeTasks=true&onlyFailed=true':
        this.task = this.taskAfterRestart;
        return [202, {}];
      case 'DELETE ':
        this.config = undefined;
        return [204];
      default:
        return [405, { message: `No route for ${route}` }];
    }
  }
}
