import { type Client, createClient } from '../sdk/client/index.js';
import { defaultPort, readSharedSettings } from './settings/settings.js';
import { UsageError } from './usage-error.js';

export function apiUrl(): string {
  const { URL, PORT = defaultPort } = readSharedSettings(process.env);
  return `${URL ?? `http://127.0.0.1:${PORT}`}`;
}

/** The API of a running Caseline. */
export function api(): Client {
  const { TOKEN, ADMIN_TOKEN, TENANTS } = readSharedSettings(process.env);
  const token = TOKEN ?? ADMIN_TOKEN;
  if (!token) {
    const otherwise = TENANTS
      ? `CASELINE_NAMESPACE to the tenant whose admin token is set: one of ${TENANTS.join(', ')}`
      : 'CASELINE_ADMIN_TOKEN. "caseline dev" prints that';
    throw new UsageError(`Set CASELINE_TOKEN to your API key, or ${otherwise}.`);
  }
  // Someone at a terminal would rather hear at once that nothing answers. A large batch can take minutes to make.
  return createClient({ url: apiUrl(), token, retryForMs: 0, timeoutMs: 600_000 });
}

/** For a repair: its answer comes when it has had its effect. */
export const applied = { wait: 10 };
