import type { FastifyBaseLogger, FastifyInstance, FastifyRequest } from 'fastify';
import { Refusal } from '../store/refusal.js';
import { newApp } from './app.js';
import { refusalRecord } from './audit/request-audit.js';
import { Strangers } from './audit/strangers.js';
import { notReady, probeRoutes, type Readiness } from './routes/probes.js';
import { passes } from './sign-in.js';
import type { Pass } from './tokens/pass.types.js';
import { passIssuer, tokenOf, type WaysIn } from './tokens/passes.js';

export interface FrontOptions {
  log: FastifyBaseLogger;
  readiness: Readiness;
  trustedProxies?: string[];
  /** Present in the `api` role. Without them the server has only the probes. */
  tenants?: Behind[];
}

interface Behind extends WaysIn {
  /** Absent until the tenant has started. */
  server(): FastifyInstance | undefined;
}

/**
 * The process's one port. It has no store: it hands each request, unread, to the server of the tenant that its token
 * names. So a route only ever sees one tenant.
 */
export async function buildFront({ log, readiness, trustedProxies, tenants }: FrontOptions): Promise<FastifyInstance> {
  const front = newApp(log, trustedProxies);
  front.setNotFoundHandler(({ method, url }) => {
    const fix = 'Ask a process that has the role "api".';
    throw new Refusal('ROUTE_NOT_FOUND', `There is no route ${method} ${url.split('?')[0]}.`, fix);
  });
  if (tenants) handOver(front, tenants, log);
  await front.register(probeRoutes, { readiness });
  return front;
}

function handOver(front: FastifyInstance, tenants: Behind[], log: FastifyBaseLogger): void {
  const issuePass = passIssuer(tenants, log);
  const byNamespace = new Map(tenants.map((tenant) => [tenant.namespace, tenant]));
  const strangers = new Strangers(async (record) => log.warn({ record }, 'A request led to no tenant.'));
  front.addHook('onClose', () => strangers.endWindow());

  async function passOf(request: FastifyRequest): Promise<Pass | undefined> {
    try {
      return await issuePass(tokenOf(request));
    } catch (error) {
      // The front's own routes are the probes, which answer anyone.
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
    const pass = await passOf(request);
    if (!pass) return;
    const server = byNamespace.get(pass.namespace)?.server();
    if (!server) throw notReady(['The namespace has not started.']);
    passes.set(request.raw, pass);
    server.routing(request.raw, reply.hijack().raw);
  });
}
