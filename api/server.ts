import { randomUUID } from 'node:crypto';
import swagger from '@fastify/swagger';
import fastify, { type FastifyBaseLogger, type FastifyInstance } from 'fastify';
import { asyncApiOf, type BoundTopic } from '../schemas/asyncapi.js';
import { Refusal } from '../store/refusal.js';
import type { Store } from '../store/store.js';
import { Desk } from './desk.js';
import { guardRoutes, needs } from './guard.js';
import { sendProblem } from './problems.js';
import { apiKeyRoutes } from './routes/api-keys.js';
import { batchRoutes } from './routes/batches.js';
import { caseRoutes } from './routes/cases.js';
import { deadLetterRoutes } from './routes/dead-letters.js';
import { deploymentRoutes } from './routes/deployments.js';
import { eventLogRoutes } from './routes/event-log.js';
import { incidentRoutes } from './routes/incidents.js';
import { messageRoutes } from './routes/messages.js';
import { pauseRoutes } from './routes/pauses.js';
import { probeRoutes, type Readiness } from './routes/probes.js';
import { repairRoutes } from './routes/repairs.js';
import { taskRoutes } from './routes/tasks.js';
import { userTaskRoutes } from './routes/user-tasks.js';
import { signInWith } from './sign-in.js';
import { parseJsonBody, validatorFor } from './validation.js';

export interface ServerOptions {
  store: Store;
  log: FastifyBaseLogger;
  readiness: Readiness;
  /** Present in the `api` role. Without it the server has only the probes. */
  api?: ApiOptions;
}

interface ApiOptions {
  adminToken: string;
  boundTopics: BoundTopic[];
}

const subjects = [
  deploymentRoutes,
  caseRoutes,
  messageRoutes,
  taskRoutes,
  userTaskRoutes,
  incidentRoutes,
  repairRoutes,
  pauseRoutes,
  batchRoutes,
  deadLetterRoutes,
  apiKeyRoutes,
  eventLogRoutes,
];

/** Escapes and indentation can make a body several times as long as the dossier that it holds. */
const bodyLimitFor = (dossierBytes: number): number => 4 * dossierBytes + 64 * 1024;

export async function buildServer({ store, log, readiness, api }: ServerOptions): Promise<FastifyInstance> {
  const { dossierBytes, dossierDepth } = store.policy.limits;
  const app = fastify({
    loggerInstance: log.child({}, { level: log.level === 'info' ? 'warn' : log.level }),
    genReqId: () => randomUUID(),
    bodyLimit: bodyLimitFor(dossierBytes),
    // A task type in a path can be a long class name.
    routerOptions: { maxParamLength: 3 * 255 },
    requestTimeout: 60_000,
    frameworkErrors: sendProblem,
    // Its own 503 is no problem+json. A request that still arrives is answered, and its connection closed.
    return503OnClosing: false,
  });
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, parseJsonBody);
  app.setValidatorCompiler(validatorFor(dossierDepth));
  app.setSerializerCompiler(() => (reply) => JSON.stringify(reply));
  app.setErrorHandler(sendProblem);
  app.setNotFoundHandler(({ method, url }) => {
    const fix = api ? 'GET /openapi.json lists the routes.' : 'Ask a process that has the role "api".';
    throw new Refusal('ROUTE_NOT_FOUND', `There is no route ${method} ${url.split('?')[0]}.`, fix);
  });

  if (api) await addApi(app, store, api);
  await app.register(probeRoutes, { readiness });
  return app;
}

async function addApi(app: FastifyInstance, store: Store, { adminToken, boundTopics }: ApiOptions): Promise<void> {
  guardRoutes(app, store, signInWith(store.db, adminToken));
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Caseline', version: '1' },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    },
  });
  app.get('/openapi.json', { schema: { hide: true }, config: needs('signed-in') }, async () => app.swagger());
  app.get('/asyncapi.json', { schema: { hide: true }, config: needs('signed-in') }, async () =>
    asyncApiOf(store.db.namespace, store.topology, boundTopics),
  );

  const desk = new Desk(store);
  app.addHook('preClose', async () => desk.close());
  for (const routes of subjects) {
    await app.register(routes, { store, desk, adminToken });
  }
}
