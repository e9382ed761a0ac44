import { setTimeout } from 'node:timers/promises';
import { context, propagation, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { setGlobalErrorHandler, W3CTraceContextPropagator } from '@opentelemetry/core';
import {
  defaultResource,
  detectResources,
  envDetector,
  hostDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import type { Logger } from 'pino';
import { recordSpansWith } from '../../store/telemetry/spans.js';
import type { Protocol } from './start.js';

const flushWithinMs = 3000;
const complainEveryMs = 60_000;

const exporters = {
  'http/protobuf': () => import('@opentelemetry/exporter-trace-otlp-proto'),
  'http/json': () => import('@opentelemetry/exporter-trace-otlp-http'),
} satisfies Record<Protocol, unknown>;

/**
 * Spans wait in a bounded queue, and are dropped when that is full: work never waits for the collector. The SDK reads its
 * other OTEL_* variables itself. Returns the function that flushes and stops it.
 */
export async function exportSpans(protocol: Protocol, log: Logger): Promise<() => Promise<void>> {
  const { OTLPTraceExporter } = await exporters[protocol]();
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'caseline', 'process.pid': process.pid }))
      .merge(detectResources({ detectors: [hostDetector, envDetector] })),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  const complain = complainerTo(log);
  // An SDK that was loaded before Caseline, as by `node --import`, stays in charge.
  const isInCharge = trace.setGlobalTracerProvider(provider);
  if (isInCharge) {
    context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
    propagation.setGlobalPropagator(new W3CTraceContextPropagator());
    setGlobalErrorHandler(complain);
  }
  recordSpansWith(trace.getTracer('caseline'));

  return async () => {
    recordSpansWith(undefined);
    await Promise.race([provider.shutdown().catch(complain), setTimeout(flushWithinMs, undefined, { ref: false })]);
    if (isInCharge) for (const api of [trace, context, propagation]) api.disable();
  };
}

function complainerTo(log: Logger): (error: unknown) => void {
  let quietUntil = 0;
  return (error) => {
    if (Date.now() < quietUntil) return;
    quietUntil = Date.now() + complainEveryMs;
    const { message, code } = Object(error);
    log.warn(`Spans are being dropped: ${message || code}. Check the collector and OTEL_EXPORTER_OTLP_ENDPOINT.`);
  };
}
