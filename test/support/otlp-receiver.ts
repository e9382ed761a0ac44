// A collector that keeps what it is sent. It reads OTLP's JSON; of protobuf it keeps only the bytes.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { until } from './until.js';

const plain = (attributes) => Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

const spansIn = ({ resourceSpans }) =>
  resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans
      .flatMap(({ spans }) => spans)
      .map((span) => ({ ...span, attributes: plain(span.attributes), resource: plain(resource.attributes) })),
  );

/** A caller's span. */
export function newTrace(flags = '01') {
  const [traceId, spanId] = [16, 8].map((length) => randomBytes(length).toString('hex'));
  return { traceId, spanId, headers: { traceparent: `00-${traceId}-${spanId}-${flags}` } };
}

export async function openReceiver() {
  const requests = [];
  const spans = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    requests.push({ url: request.url, headers: request.headers, body });
    if (request.headers['content-type'] === 'application/json') spans.push(...spansIn(JSON.parse(`${body}`)));
    response.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;

  /** The spans from the top of its trace down to this one, as far as they have arrived. */
  function pathTo(span) {
    const parent = spans.find(({ spanId, traceId }) => spanId === span.parentSpanId && traceId === span.traceId);
    return [...(parent ? pathTo(parent) : []), span];
  }

  return {
    url,
    requests,
    spans,
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json', OTEL_BSP_SCHEDULE_DELAY: '20' },
    /** Waits for an unbroken line of spans from the caller's, or from a trace's first, down to one that is meant. */
    pathFrom: (caller: { spanId?: string }, isMeant: (span) => boolean) =>
      until(() =>
        spans
          .filter(isMeant)
          .map(pathTo)
          .find(([top]) => top.parentSpanId === caller.spanId),
      ),
    close: () => new Promise((closed) => server.close(closed).closeAllConnections()),
  };
}

export const named = (name: string) => (span) => span.name === name;

export const namesOf = (spans): string[] => spans.map(({ name }) => name);
