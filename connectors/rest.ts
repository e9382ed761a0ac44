import { unescape as unescapeUrl } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';

const requestTimeoutMs = 30_000;
const retryForMs = 30_000;
const retryIntervalMs = 250;

/** Connect is down, starting or silent. Waiting may heal it. */
export class ConnectUnreachable extends Error {
  override name = 'ConnectUnreachable';
}

interface Answer {
  status: number;
  text: string;
}

/** Kafka Connect's REST API: credentials, timeouts, and patience with a cluster that is rebalancing. */
export class ConnectRest {
  readonly #baseUrl: string;
  readonly #headers: Record<string, string> = { accept: 'application/json', 'content-type': 'application/json' };

  constructor(url: string) {
    const parsed = URL.parse(url);
    if (!parsed || !['http:', 'https:'].includes(parsed.protocol)) {
      throw new Error("Kafka Connect's address must be a URL that starts with http:// or https://.");
    }
    const { origin, pathname, username, password } = parsed;
    this.#baseUrl = origin + pathname.replace(/\/+$/, '');
    if (username || password) {
      const credentials = unescapeUrl(`${username}:${password}`);
      this.#headers.authorization = `Basic ${Buffer.from(credentials).toString('base64')}`;
    }
  }

  /** Resolves to undefined if there is no such thing. Only a PUT with a body, which creates its target, fails on that. */
  async request<Body>(method: string, path: string, body?: object): Promise<Body | undefined> {
    const deadline = Date.now() + retryForMs;
    let answer = await this.#send(method, path, body);
    while (isPassing(answer) && Date.now() < deadline) {
      await sleep(retryIntervalMs);
      answer = await this.#send(method, path, body);
    }

    const { status, text } = answer;
    if (status === 404 && !(method === 'PUT' && body)) return undefined;
    const report = `Kafka Connect at ${this.#baseUrl} answered ${method} ${path} with ${status}`;
    if (isPassing(answer) || [502, 503, 504].includes(status)) throw new ConnectUnreachable(`${report}.`);
    if (status >= 300) throw new Error(`${report}: ${messageOf(answer)}`);
    const parsed = parseJson<Body>(text);
    if (text && parsed === undefined) throw new Error(`${report}, but not in JSON. Is that Connect's address?`);
    return parsed;
  }

  async #send(method: string, path: string, body?: object): Promise<Answer> {
    try {
      const response = await fetch(this.#baseUrl + path, {
        method,
        headers: this.#headers,
        body: body && JSON.stringify(body),
        signal: AbortSignal.timeout(requestTimeoutMs),
      });
      return { status: response.status, text: await response.text() };
    } catch (cause) {
      throw new ConnectUnreachable(`Kafka Connect at ${this.#baseUrl} does not answer: ${rootCause(cause)}`, { cause });
    }
  }
}

/** Connect says 409 while it rebalances, and 500 when the leader has changed or is catching up. */
function isPassing(answer: Answer): boolean {
  if (answer.status === 409) return true;
  return answer.status >= 500 && /rebalanc|leader|timed out|forward|starting/i.test(messageOf(answer));
}

function messageOf({ text }: Answer): string {
  return parseJson<{ message?: string }>(text)?.message ?? text;
}

function parseJson<Value>(text: string): Value | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause ? rootCause(error.cause) : error.message || String((error as NodeJS.ErrnoException).code);
}
