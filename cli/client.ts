import { InvalidArgumentError } from 'commander';
import type { Json } from '../engine/index.js';
import { Refusal, type RefusalCode } from '../store/refusal.js';
import type { Page } from '../store/views/page.js';
import { defaultPort, readSharedSettings } from './settings/settings.js';
import { UsageError } from './usage-error.js';

/** Calls the API of a running Caseline. A problem comes back as the `Refusal` that it was. */
export async function callApi<Reply>(method: string, path: string, body?: object, headers = {}): Promise<Reply> {
  const response = await requestApi(path, /json/, {
    method,
    body: body instanceof FormData ? body : body && new Blob([JSON.stringify(body)], { type: 'application/json' }),
    headers,
  });
  return (await response.json()) as Reply;
}

/** The same for an answer of any media type, whose body is left to the caller. */
export async function requestApi(path: string, mediaType: RegExp, request: RequestInit): Promise<Response> {
  const { TOKEN, ADMIN_TOKEN, TENANTS, URL, PORT = defaultPort } = readSharedSettings(process.env);
  const token = TOKEN ?? ADMIN_TOKEN;
  if (!token) {
    const otherwise = TENANTS
      ? `CASELINE_NAMESPACE to the tenant whose admin token is set: one of ${TENANTS.join(', ')}`
      : 'CASELINE_ADMIN_TOKEN. "caseline dev" prints that';
    throw new UsageError(`Set CASELINE_TOKEN to your API key, or ${otherwise}.`);
  }
  const url = URL ?? `http://127.0.0.1:${PORT}`;
  const response = await fetch(url + path, {
    ...request,
    headers: { ...request.headers, authorization: `Bearer ${token}` },
  }).catch((error: Error) => {
    const cause = (error.cause as Error | undefined)?.message ?? error.message;
    throw new UsageError(`Caseline does not answer at ${url}: ${cause}. Start it, or set CASELINE_URL.`);
  });
  if (!(response.ok ? mediaType : /json/).test(response.headers.get('content-type') ?? '')) {
    throw new UsageError(`${url} answers ${response.status}, and not as Caseline does. Check CASELINE_URL.`);
  }
  if (response.ok) return response;
  const { code, detail, fix, ...details } = (await response.json()) as Problem;
  throw new Refusal(code, response.status === 401 ? `${url}: ${detail}` : detail, fix, details);
}

type Problem = { code: RefusalCode; detail: string; fix: string } & Record<string, Json>;

export const pathOf = (...parts: string[]): string => `/v1/${parts.map(encodeURIComponent).join('/')}`;

/** The items on every page of a list. */
export async function* itemsOf<Item>(path: string, filter: Record<string, string> = {}): AsyncGenerator<Item> {
  for (let query: object | null = filter; query; ) {
    const { items, next }: Page<Item> = await callApi('GET', `${path}?${new URLSearchParams({ ...query })}`);
    yield* items;
    query = next === null ? null : { ...filter, cursor: next };
  }
}

/** Prints a whole list, one JSON line for each item. */
export async function printAll(path: string, filter?: Record<string, string>): Promise<void> {
  for await (const item of itemsOf(path, filter)) console.log(JSON.stringify(item));
}

export const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));

export function jsonArgument(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON: ${(error as Error).message}. Put it in single quotes.`);
  }
}
