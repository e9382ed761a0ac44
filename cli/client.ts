import type { Json } from '../engine/index.js';
import { Refusal, type RefusalCode } from '../store/refusal.js';
import { defaultPort } from './roles.js';
import { demand, readSettings } from './settings/settings.js';
import { UsageError } from './usage-error.js';

/** Calls the API of a running Caseline. A problem comes back as the `Refusal` that it was. */
export async function callApi<Reply>(method: string, path: string, body?: FormData): Promise<Reply> {
  const settings = readSettings(process.env);
  const { ADMIN_TOKEN } = demand(settings, ['ADMIN_TOKEN'], 'it signs you in. "caseline dev" prints it.');
  const url = settings.URL ?? `http://127.0.0.1:${settings.PORT ?? defaultPort}`;
  const response = await fetch(url + path, { method, body, headers: { authorization: `Bearer ${ADMIN_TOKEN}` } }).catch(
    (error: Error) => {
      const cause = (error.cause as Error | undefined)?.message ?? error.message;
      throw new UsageError(`Caseline does not answer at ${url}: ${cause}. Start it, or set CASELINE_URL.`);
    },
  );
  if (!response.headers.get('content-type')?.includes('json')) {
    throw new UsageError(`${url} answers ${response.status}, and not as Caseline does. Check CASELINE_URL.`);
  }
  if (response.ok) return (await response.json()) as Reply;
  const { code, detail, fix, ...details } = (await response.json()) as Problem;
  throw new Refusal(code, detail, fix, details);
}

type Problem = { code: RefusalCode; detail: string; fix: string } & Record<string, Json>;
