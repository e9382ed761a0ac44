import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

const answerWithinMs = 4000;
/** As a load balancer would, it keeps away for a while from a process that has not answered. */
const shunForMs = 2000;

/** Calls the API as a careful user does: the same request with the same key, to one process after another. */
export class Client {
  /** Answers that no outage explains. Each is a failure of the drill, though the request is repeated. */
  readonly serverErrors: string[] = [];
  requests = 0;
  repeats = 0;
  readonly #agent = new Agent({ keepAlive: true });
  readonly #targets: { url: string; shunnedUntil: number }[];
  readonly #token: string;
  readonly #signal: AbortSignal;
  #turn = 0;

  constructor(urls: string[], token: string, signal: AbortSignal) {
    this.#targets = urls.map((url) => ({ url, shunnedUntil: 0 }));
    this.#token = token;
    this.#signal = signal;
    signal.addEventListener('abort', () => this.#agent.destroy());
  }

  /** Resolves once the request has been acknowledged, and throws if it is refused. A string is sent as it is. */
  async call<Answer>(method: 'GET' | 'POST', path: string, body?: object | string): Promise<Answer> {
    const [key, payload] = [randomUUID(), typeof body === 'object' ? JSON.stringify(body) : body];
    this.requests++;
    for (let delayMs = 50; ; delayMs = Math.min(delayMs * 2, 1000)) {
      this.#signal.throwIfAborted();
      const target = this.#nextTarget();
      const { status, answer } = await this.#send(method, target.url + path, key, payload).catch(() => {
        target.shunnedUntil = performance.now() + shunForMs;
        return { status: 503, answer: '' };
      });
      if (status < 300) return JSON.parse(answer);
      const outcome = `${method} ${path} answered ${status}: ${answer}`;
      if (status < 500 && status !== 429) throw new Error(outcome);
      if (status !== 503 && status !== 429) this.serverErrors.push(outcome);
      this.repeats++;
      await setTimeout(delayMs);
    }
  }

  #nextTarget() {
    const trusted = this.#targets.filter(({ shunnedUntil }) => shunnedUntil < performance.now());
    const candidates = trusted.length > 0 ? trusted : this.#targets;
    return candidates[this.#turn++ % candidates.length] as (typeof candidates)[number];
  }

  /** On node:http, which costs a third of fetch for each request. */
  async #send(method: string, url: string, key: string, payload?: string): Promise<{ status: number; answer: string }> {
    const sent = request(url, {
      method,
      agent: this.#agent,
      timeout: answerWithinMs,
      headers: { authorization: `Bearer ${this.#token}`, 'content-type': 'application/json', 'idempotency-key': key },
    });
    sent.on('timeout', () => sent.destroy()).on('error', () => {});
    const [response] = (await once(sent.end(payload), 'response')) as [IncomingMessage];
    return { status: response.statusCode as number, answer: await text(response) };
  }
}
