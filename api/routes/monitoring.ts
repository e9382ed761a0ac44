import type { FastifyPluginAsyncTypebox } from '@fastify/type-provider-typebox';
import Type from 'typebox';
import { HealthReport } from '../../store/health/report.js';
import { Exactly } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import type { Readiness } from './probes.js';

/** What a server is told about its tenant. */
export interface Monitoring {
  readiness: Readiness;
  report(isThorough: boolean): Promise<HealthReport>;
  scrape(): Promise<string>;
  countAnswer(statusCode: number): void;
}

// Both routes tell of every case type, and of the servers behind Caseline.

const metrics = {
  operationId: 'getMetrics',
  summary: 'Get the metrics, for Prometheus. CASELINE_METRICS_TOKEN gets those of every tenant',
  response: { 200: { description: 'Metrics', content: { 'text/plain': { schema: Type.String() } } }, ...problems },
};

export const metricsRoute: FastifyPluginAsyncTypebox<Pick<Monitoring, 'scrape'>> = async (app, { scrape }) => {
  app.get('/metrics', { schema: metrics, config: needs('administer') }, async (_, reply) =>
    reply.type('text/plain; version=0.0.4; charset=utf-8').send(await scrape()),
  );
};

const status = {
  operationId: 'getStatus',
  summary: 'Say how the namespace stands, what is wrong, and the fix',
  querystring: Exactly({
    thorough: Type.Optional(Type.Boolean({ description: 'Adds the checks of "caseline doctor".' })),
  }),
  response: { 200: HealthReport, ...problems },
};

export const statusRoute: FastifyPluginAsyncTypebox<Pick<Monitoring, 'report'>> = async (app, { report }) => {
  app.get('/v1/status', { schema: status, config: needs('monitor', 'all types') }, ({ query }) =>
    report(query.thorough === true),
  );
};
