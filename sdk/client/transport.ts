import { CaselineError, type Problem } from './error.js';

export interface ClientOptions {
  /** Such as `https://cases.example`. */
  url: string;
  /** An API key or an access token. A function is asked before each attempt, so it can renew one. */
  token: string | (() => string | Promise<string>);
  /** For how long a call is sent again while it gets no answer, or 408, 429, 502, 503 or 504. By default 30 seconds. */
  retryForMs?: number;
  /** How long one attempt may take, beyond its `wait`. By default 30 seconds. */
  timeoutMs?: number;
  fetch?: typeof fetch;
}

export interface CallOptions extends Pick<ClientOptions, 'retryForMs'> {
  /** By default a new one, which all the attempts of the call share. Give your own to be safe over a restart too. */
  idempotencyKey?: string;
  /** For `Prefer: wait`, in seconds. */
  wait?: number;
  signal?: AbortSignal;
}

export interface Exchange<Reply> {
  method: string;
  path: string;
  body?: Blob | FormData;
  headers?: Record<string, string>;
  /** It is part of the attempt, so an answer that breaks off is asked for again. */
  read(response: Response): Promise<Reply>;
  /** What a success is sent as. By default JSON. */
  mediaType?: RegExp;
}

const passing = new Set([0, 408, 429, 502, 503, 504]);
const [firstPauseMs, longestPauseMs] = [100, 5000];

export async function send<Reply>(
  client: ClientOptions,
  exchange: Exchange<Reply>,
  options: CallOptions,
): Promise<Reply> {
  const { retryForMs = client.retryForMs ?? 30_000, wait, signal } = options;
  const headers = {
    ...exchange.headers,
    ...(exchange.method !== 'GET' && { 'idempotency-key': options.idempotencyKey ?? randomKey() }),
    ...(wait !== undefined && { prefer: `wait=${Math.ceil(wait)}` }),
  };
  // From the first failure, since a call that waits may be long under way by then.
  let deadline: number | undefined;
  for (let pauseMs = firstPauseMs; ; pauseMs = Math.min(2 * pauseMs, longestPauseMs)) {
    const outcome = await attempt(client, { ...exchange, headers }, options);
    if ('reply' in outcome) return outcome.reply;
    deadline ??= performance.now() + retryForMs;
    const delayMs = Math.max(outcome.retryAfterMs ?? 0, pauseMs * (0.5 + Math.random() / 2));
    if (!passing.has(outcome.error.status) || performance.now() + delayMs > deadline) throw outcome.error;
    await pause(delayMs, signal);
  }
}

async function attempt<Reply>(
  { url, token, timeoutMs = 30_000, fetch: request = fetch }: ClientOptions,
  { method, path, body, headers, read, mediaType = /^application\/json/ }: Exchange<Reply>,
  { wait = 0, signal }: CallOptions,
): Promise<{ reply: Reply } | { error: CaselineError; retryAfterMs?: number }> {
  // Built first, so that a bad address or token is thrown as it is, and never retried.
  const address = new URL(url.replace(/\/+$/, '') + path);
  const signedIn = new Headers({
    ...headers,
    authorization: `Bearer ${(typeof token === 'string' ? token : await token()).trim()}`,
  });
  const timeUp = new AbortController();
  const timer = setTimeout(() => timeUp.abort(new Error('the time is up')), timeoutMs + wait * 1000);
  try {
    const ended = AbortSignal.any([timeUp.signal, ...(signal ? [signal] : [])]);
    const response = await request(address, { method, body, headers: signedIn, signal: ended });
    const type = response.headers.get('content-type') ?? '';
    if (response.ok && mediaType.test(type)) return { reply: await read(response) };
    const text = await response.text();
    const problem: Problem = type.startsWith('application/problem+json')
      ? JSON.parse(text)
      : unexpected(url, response.status);
    return { error: new CaselineError(problem), retryAfterMs: 1000 * Number(response.headers.get('retry-after')) || 0 };
  } catch (cause) {
    signal?.throwIfAborted();
    return { error: new CaselineError(unreachable(url, cause as Error), { cause }) };
  } finally {
    clearTimeout(timer);
  }
}

const unexpected = (url: string, status: number): Problem => ({
  code: 'UNEXPECTED_ANSWER',
  status,
  detail: `${url} answers ${status}, and not as Caseline does.`,
  fix: 'Check the address, and any proxy in front of Caseline.',
});

const unreachable = (url: string, error: Error): Problem => ({
  code: 'UNREACHABLE',
  status: 0,
  detail: `Caseline does not answer at ${url}: ${(error.cause as Error | undefined)?.message ?? error.message}.`,
  fix: 'Check the connection, and try again. A change may have been made all the same.',
});

/** `randomUUID` is missing from pages that are not served over https. */
const randomKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(end, ms);
    signal?.addEventListener('abort', end);
    function end(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    }
  });
}
