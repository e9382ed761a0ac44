import type { FastifyBaseLogger, FastifyInstance } from 'fastify';
import type { BoundTopic } from '../schemas/asyncapi.js';
import type { Store } from '../store/store.js';
import { newApp, refuseOtherRoutes } from './app.js';
import { auditRequests } from './audit/audit-requests.js';
import type { Dashboards } from './dashboards.js';
import { describeRoutes } from './descriptions.js';
import { Desk } from './desk.js';
import { camundaRoot } from './external/dialect.js';
import { guardRoutes } from './guard.js';
import { needOf } from './needs.js';
import { markWrites } from './own-writes.js';
import { spanRequests } from './request-spans.js';
import { apiKeyRoutes } from './routes/api-keys.js';
import { auditRoutes } from './routes/audit.js';
import { batchRoutes } from './routes/batches.js';
import { caseTypeRoutes } from './routes/case-types.js';
import { caseRoutes } from './routes/cases.js';
import { dashboardRoutes } from './routes/dashboards.js';
import { deadLetterRoutes } from './routes/dead-letters.js';
import { decisionRoutes } from './routes/decisions.js';
import { deploymentRoutes } from './routes/deployments.js';
import { dossierRoutes } from './routes/dossier.js';
import { dynamicWorkRoutes } from './routes/dynamic-work.js';
import { eventLogRoutes } from './routes/event-log.js';
import { externalTaskRoutes } from './routes/external-tasks.js';
import { holdupRoutes } from './routes/holdups.js';
import { incidentRoutes } from './routes/incidents.js';
import { listRebuildRoutes } from './routes/list-rebuild.js';
import { listRoutes } from './routes/lists.js';
import { meRoutes } from './routes/me.js';
import { messageRoutes } from './routes/messages.js';
import { metadataRoutes } from './routes/metadata.js';
import { modellingRoutes, type Workshop } from './routes/modelling.js';
import { type Monitoring, metricsRoute, statusRoute } from './routes/monitoring.js';
import { pauseRoutes } from './routes/pauses.js';
import { probeRoutes } from './routes/probes.js';
import { recordRoutes } from './routes/records.js';
import { repairRoutes } from './routes/repairs.js';
import { retentionRoutes } from './routes/retention.js';
import { revisionRoutes } from './routes/revisions.js';
import { runningCaseRoutes } from './routes/running-cases.js';
import { startTimerRoutes } from './routes/start-timers.js';
import { taskRoutes } from './routes/tasks.js';
import { userTaskRoutes } from './routes/user-tasks.js';
import { signInWith } from './sign-in.js';
import { parseJsonBody, validatorFor } from './validation.js';

export interface ServerOptions {
  store: Store;
  log: FastifyBaseLogger;
  monitoring: Monitoring;
  api: ApiOptions;
}

interface ApiOptions {
  boundTopics: BoundTopic[];
  dashboards: Dashboards;
  workshop: Workshop;
  trustedProxies?: string[];
}

const subjects = [
  deploymentRoutes,
  caseTypeRoutes,
  caseRoutes,
  dossierRoutes,
  metadataRoutes,
  messageRoutes,
  taskRoutes,
  userTaskRoutes,
  listRoutes,
  listRebuildRoutes,
  dynamicWorkRoutes,
  incidentRoutes,
  holdupRoutes,
  repairRoutes,
  runningCaseRoutes,
  recordRoutes,
  decisionRoutes,
  retentionRoutes,
  pauseRoutes,
  startTimerRoutes,
  batchRoutes,
  deadLetterRoutes,
  revisionRoutes,
  meRoutes,
  apiKeyRoutes,
  eventLogRoutes,
  auditRoutes,
];

/** Escapes and indentation can make a body several times as long as the dossier that it holds. */
const bodyLimitFor = (dossierBytes: number): number => 4 * dossierBytes + 64 * 1024;

/** One tenant's API. It has no port: the front hands it its requests. */
export async function buildServer({ store, log, monitoring, api }: ServerOptions): Promise<FastifyInstance> {
  const { dossierBytes, dossierDepth } = store.policy.limits;
  const app = newApp(log, api.trustedProxies, bodyLimitFor(dossierBytes));
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, parseJsonBody);
  app.setValidatorCompiler(validatorFor(dossierDepth));
  refuseOtherRoutes(app, 'GET /openapi.json lists the routes.');

  app.addHook('onResponse', (request, { statusCode }, done) => {
    if (needOf(request).right !== 'none') monitoring.countAnswer(statusCode);
    done();
  });

  // Hooks run in this order: a request is on the record before the guard can refuse it.
  spanRequests(app, store.db.namespace);
  auditRequests(app, store);
  guardRoutes(app, store, signInWith(store.db));
  markWrites(app);

  const desk = new Desk(store);
  app.addHook('preClose', async () => desk.close());

  await describeRoutes(app, store, api.boundTopics);
  for (const routes of subjects) await app.register(routes, { store, desk });
  await app.register(externalTaskRoutes, { store, prefix: camundaRoot });
  await app.register(modellingRoutes, { store, workshop: api.workshop });
  await app.register(dashboardRoutes, { dashboards: api.dashboards });
  await app.register(probeRoutes, monitoring);
  await app.register(metricsRoute, monitoring);
  await app.register(statusRoute, monitoring);
  await app.ready();
  return app;
}
