import { timingSafeEqual } from 'node:crypto';
import type { FastifyBaseLogger, FastifyInstance, FastifyRequest } from 'fastify';
import { Refusal } from '../store/refusal.js';
import { digestOf } from '../store/rights/api-keys.js';
import { newApp, refuseOtherRoutes } from './app.js';
import { refusalRecord } from './audit/request-audit.js';
import { Strangers } from './audit/strangers.js';
import { type ConsoleOptions, consoleRoutes, isForConsole } from './console.js';
import { needOf } from './needs.js';
import { metricsRoute } from './routes/monitoring.js';
import { type Absence, absences, notReady, probeRoutes, type Readiness } from './routes/probes.js';
import { passes } from './sign-in.js';
import type { Pass } from './tokens/pass.types.js';
import { bearerOf, passIssuer, tokenOf, type WaysIn } from './tokens/passes.js';
import { badToken } from './tokens/refusals.js';

export interface FrontOptions {
  log: FastifyBaseLogger;
  readiness: Readiness;
  /** The metrics of the process and all its tenants, for whoever has this token. */
  metrics: { token?: string; scrape(): Promise<string> };
  trustedProxies?: string[];
  /** Present in the `api` role. Without them the server has only the probes and the metrics. */
  tenants?: Behind[];
  console: ConsoleOptions;
}

interface Behind extends WaysIn {
  /** Absent while the tenant is not running. */
  server(): FastifyInstance | undefined;
  absence(): Absence | undefined;
}

/**
 * The process's one port. It has no store: it hands each request, unread, to the server of the tenant that its token
 * names. So a route only ever sees one tenant.
 */
export async function buildFront(options: FrontOptions): Promise<FastifyInstance> {
  const { log, readiness, metrics, trustedProxies, tenants } = options;
  const front = newApp(log, trustedProxies);
  refuseOtherRoutes(front, 'Ask a process that has the role "api".');
  const isScrape = (request: FastifyRequest) =>
    request.routeOptions.url === '/metrics' && hasToken(request, metrics.token);
  if (tenants) {
    handOver(front, tenants, log, (request) => isScrape(request) || isForConsole(request));
    await front.register(consoleRoutes, options.console);
  }
  await front.register(probeRoutes, { readiness });
  await front.register(async (guarded) => {
    guarded.addHook('onRequest', async (request) => {
      if (isScrape(request)) return;
      const fix = 'Set CASELINE_METRICS_TOKEN, and send it as "Authorization: Bearer <token>".';
      throw badToken('The request does not have the metrics token.', fix);
    });
    await guarded.register(metricsRoute, metrics);
  });
  return front;
}

function hasToken(request: FastifyRequest, token: string | undefined): boolean {
  const given = bearerOf(request);
  return token !== undefined && given !== undefined && timingSafeEqual(digestOf(given), digestOf(token));
}

function handOver(
  front: FastifyInstance,
  tenants: Behind[],
  log: FastifyBaseLogger,
  staysHere: (request: FastifyRequest) => boolean,
): void {
  const issuePass = passIssuer(tenants, log);
  const byNamespace = new Map(tenants.map((tenant) => [tenant.namespace, tenant]));
  const strangers = new Strangers(async (record) => log.warn({ record }, 'A request led to no tenant.'));
  front.addHook('onClose', () => strangers.endWindow());

  async function passOf(request: FastifyRequest): Promise<Pass | undefined> {
    try {
      return await issuePass(tokenOf(request));
    } catch (error) {
      // The front's own routes are the probes, which answer anyone, and the metrics, which have their own check.
      if (!request.is404) return undefined;
      // It is for the tenant's audit log to record. Among several tenants it belongs to none, and is only logged.
      const only = tenants.length === 1 ? tenants[0] : undefined;
      if (only?.server() && error instanceof Refusal) return { namespace: only.namespace, refusal: error };
      if (error instanceof Refusal && error.code === 'NOT_SIGNED_IN')
        await strangers.add(refusalRecord(request, error.code));
      throw error;
    }
  }

  front.addHook('onRequest', async (request, reply) => {
    const pass = staysHere(request) ? undefined : await passOf(request);
    // Only its tenant can tell a key from a made-up one, and a probe checks nothing. So the process answers that.
    if (!pass || ('key' in pass && needOf(request).right === 'none')) return;
    const tenant = byNamespace.get(pass.namespace);
    const server = tenant?.server();
    if (!server) {
      const code = tenant?.absence() ?? 'NOT_STARTED';
      throw notReady([{ code, ...absences[code] }]);
    }
    passes.set(request.raw, pass);
    server.routing(request.raw, reply.hijack().raw);
  });
}
