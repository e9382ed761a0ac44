import { Pool } from 'undici';

/** The load generator shares the cores with what it measures, so every system gets this cheap client. */
export class Http {
  readonly #pool: Pool;
  readonly #headers: Record<string, string>;

  constructor(origin: string, headers: Record<string, string> = {}) {
    this.#pool = new Pool(origin);
    this.#headers = { 'content-type': 'application/json', ...headers };
  }

  /** A string is sent as it is, anything else as JSON. Rejects unless the answer is a success. */
  call(method: string, path: string, body?: unknown, more?: Record<string, string>) {
    const headers = more ? { ...this.#headers, ...more } : this.#headers;
    const chunks: Buffer[] = [];
    let status = 0;
    return new Promise<string>((resolve, reject) => {
      this.#pool.dispatch(
        { method, path, headers, body: typeof body === 'string' ? body : JSON.stringify(body) },
        {
          onRequestStart() {},
          onResponseStart(_, code) {
            status = code;
          },
          onResponseData: (_, chunk) => void chunks.push(chunk),
          onResponseEnd() {
            const text = Buffer.concat(chunks).toString();
            if (status < 300) resolve(text);
            else reject(new Error(`${method} ${path} was answered with ${status}: ${text}`));
          },
          onResponseError: (_, error) => reject(error),
        },
      );
    }).then((text) => (text ? JSON.parse(text) : undefined));
  }

  get(path: string, headers?: Record<string, string>) {
    return this.call('GET', path, undefined, headers);
  }

  post(path: string, body: unknown = {}, headers?: Record<string, string>) {
    return this.call('POST', path, body, headers);
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }
}
