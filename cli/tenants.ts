import { join } from 'node:path';
import type { FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import { buildFront } from '../api/front.js';
import type { Scope } from '../api/routes/probes.js';
import type { Finding } from '../store/health/report.js';
import type { Role } from './choices.js';
import { expositionOf, processMetrics } from './metrics/exposition.js';
import { packageFolder } from './package-folder.js';
import { defaultPort } from './settings/settings.js';
import { providersOf, waysInOf } from './settings/tenants.js';
import type { Site } from './site.js';
import { Tenant } from './tenant.js';
import { UsageError } from './usage-error.js';

const consoleFolder = join(packageFolder, 'dist/console');

export interface Serving {
  /** Absent in a process without the `api` role and without a port for its probes. */
  url?: string;
  tenants: Tenant[];
  stop(): Promise<void>;
}

interface Work {
  roles: readonly Role[];
  pools: readonly string[];
  log: Logger;
  signal: AbortSignal;
  isDev?: boolean;
}

/** Runs each site's roles behind one port. Returns once one of them has started, and throws if none can. */
export async function serveTenants(
  sites: Site[],
  { roles, pools, log, signal, isDev = false }: Work,
): Promise<Serving> {
  const tenants = sites.map((site) => new Tenant(site, roles, pools));
  const hasApi = roles.includes('api');
  const { HOST, PORT = hasApi ? defaultPort : undefined, TRUSTED_PROXIES, METRICS_TOKEN } = (sites[0] as Site).settings;
  const front = await buildFront({
    log,
    readiness: (scope) => reasonsNoneIsReady(tenants, scope),
    metrics: { token: METRICS_TOKEN, scrape: () => scrapeAll(tenants) },
    trustedProxies: TRUSTED_PROXIES,
    console: {
      folder: consoleFolder,
      providers: providersOf(sites.map(({ settings }) => settings)),
      takesLinks: isDev,
    },
    tenants: hasApi
      ? tenants.map((tenant) => ({
          ...waysInOf(tenant.site.settings),
          server: () => tenant.server,
          absence: () => tenant.absence,
        }))
      : undefined,
  });
  // The port comes first: a process that cannot have it should not disturb the consumer groups.
  const url = PORT === undefined ? undefined : await listen(front, HOST, PORT);

  async function stop(): Promise<void> {
    await Promise.all([front.close(), ...tenants.map((tenant) => tenant.stop())]);
  }
  await Promise.any(tenants.map((tenant) => tenant.start(signal))).catch(async ({ errors }: AggregateError) => {
    await stop();
    throw failureOfAll(errors);
  });
  return { url, tenants, stop };
}

/** One broken tenant must not get the process taken out of service. Anyone may read the reasons, so they name none. */
function reasonsNoneIsReady(tenants: Tenant[], scope: Scope): Promise<Finding[]> {
  const ready = tenants.map(async (tenant) => {
    const reasons = await tenant.monitor.readiness(scope);
    return reasons.length === 0 ? reasons : Promise.reject(reasons);
  });
  return Promise.any(ready).catch(({ errors }: AggregateError) => errors.flat());
}

async function scrapeAll(tenants: Tenant[]): Promise<string> {
  const registries = await Promise.all(tenants.map(({ monitor }) => monitor.registries()));
  return expositionOf([processMetrics(), ...registries.flat()]);
}

function failureOfAll(errors: Error[]): Error {
  const messages = new Set(errors.map(({ message }) => message));
  return messages.size === 1 ? (errors[0] as Error) : new AggregateError(errors, [...messages].join('\n'));
}

async function listen(server: FastifyInstance, host: string, port: number): Promise<string> {
  return server.listen({ host, port }).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'another program has that port' : error.message;
    throw new UsageError(`Cannot listen on ${host}:${port}: ${cause}. Change CASELINE_PORT or CASELINE_HOST.`);
  });
}
