import { randomUUID } from 'node:crypto';
import fastify, { type FastifyBaseLogger, type FastifyInstance } from 'fastify';
import { Refusal } from '../store/refusal.js';
import { sendProblem, sendProblemOnSocket } from './problems.js';

/** What the front and each tenant's server have in common. */
export function newApp(log: FastifyBaseLogger, trustedProxies?: string[], bodyLimit?: number): FastifyInstance {
  const app = fastify({
    loggerInstance: log.child({}, { level: log.level === 'info' ? 'warn' : log.level, serializers: { req } }),
    genReqId: () => randomUUID(),
    bodyLimit,
    trustProxy: trustedProxies,
    // A task type in a path can be a long class name.
    routerOptions: { maxParamLength: 3 * 255 },
    requestTimeout: 60_000,
    frameworkErrors: sendProblem,
    clientErrorHandler: sendProblemOnSocket,
    // Its own 503 is no problem+json. A request that still arrives is answered, and its connection closed.
    return503OnClosing: false,
  });
  app.removeAllContentTypeParsers();
  app.setSerializerCompiler(() => (reply) => JSON.stringify(reply));
  app.setErrorHandler(sendProblem);
  return app;
}

export function refuseOtherRoutes(app: FastifyInstance, fix: string): void {
  app.setNotFoundHandler(({ method, url }) => {
    throw new Refusal('ROUTE_NOT_FOUND', `There is no route ${method} ${pathOf(url)}.`, fix);
  });
}

/** Without the query, in which some clients put their token. */
export const pathOf = (url: string) => url.split('?')[0];

function req({ method, url }: { method: string; url: string }) {
  return { method, path: pathOf(url) };
}
