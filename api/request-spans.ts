import { SpanKind } from '@opentelemetry/api';
import type { FastifyInstance } from 'fastify';
import { attributesOf } from '../store/telemetry/attributes.js';
import { areSpansRecorded, endSpan, startSpan, traceparentOf } from '../store/telemetry/spans.js';
import { pathOf } from './app.js';

declare module 'fastify' {
  interface FastifyRequest {
    /** The request's own span, while spans are recorded. */
    traceparent?: string | undefined;
  }
}

/** Gives each request to the API a span, under that of its caller. The query is left out: it may hold case data. */
export function spanRequests(app: FastifyInstance, namespace: string): void {
  if (!areSpansRecorded()) return;
  app.decorateRequest('traceparent');
  app.addHook('onRequest', async (request, { raw: response }) => {
    const { method, url, protocol, headers, routeOptions } = request;
    const route = routeOptions.url;
    if (!route?.startsWith('/v1/')) return;
    const span = startSpan(() => ({
      name: `${method} ${route}`,
      kind: SpanKind.SERVER,
      parent: headers.traceparent?.toString(),
      attributes: {
        'http.request.method': method,
        'http.route': route,
        'url.path': pathOf(url),
        'url.scheme': protocol,
      },
    }));
    request.traceparent = traceparentOf(span);
    response.once('close', () => {
      const status = response.headersSent ? response.statusCode : undefined;
      const subject = attributesOf({ namespace, caseId: request.audit?.caseId });
      span?.setAttributes({ 'http.response.status_code': status, ...subject });
      endSpan(span, status !== undefined && status >= 500 ? `${status}` : undefined);
    });
  });
}
