import { expect, onTestFinished, test } from 'vitest';
import { areSpansRecorded, endSpan, startSpan } from '../../store/telemetry/spans.js';
import { parseTraceparent } from '../../store/telemetry/traceparent.js';
import { namesOf, newTrace, openReceiver } from '../support/otlp-receiver.js';
import { until } from '../support/until.js';
import { exportWith } from './exporting.js';

async function receiverForTest() {
  const receiver = await openReceiver();
  onTestFinished(receiver.close);
  return receiver;
}

const record = (name: string, parent?: string) => endSpan(startSpan(() => ({ name, parent, attributes: {} })));

test('an endpoint is enough: spans leave as protobuf with the given headers, at the latest on stopping', async () => {
  const { url, requests } = await receiverForTest();
  const { stop } = await exportWith({ OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_HEADERS: 'api-key=sesame' });
  const { traceId, headers } = newTrace();

  record('last', headers.traceparent);
  await stop();

  expect(requests).toMatchObject([
    { url: '/v1/traces', headers: { 'content-type': 'application/x-protobuf', 'api-key': 'sesame' } },
  ]);
  expect(requests[0].body.toString('hex')).toContain(traceId);
});

test("the sampler decides on new traces, and a caller on theirs; the resource's attributes are the given ones", async () => {
  const { env, spans } = await receiverForTest();
  const { stop } = await exportWith({
    ...env,
    OTEL_TRACES_SAMPLER: 'parentbased_traceidratio',
    OTEL_TRACES_SAMPLER_ARG: '0',
    OTEL_RESOURCE_ATTRIBUTES: 'deployment.environment.name=staging',
  });

  record('new');
  record('unwanted', newTrace('00').headers.traceparent);
  record('wanted', newTrace().headers.traceparent);
  await stop();

  expect(namesOf(spans)).toEqual(['wanted']);
  expect(spans[0].resource).toMatchObject({ 'service.name': 'caseline', 'deployment.environment.name': 'staging' });
});

test.each([
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: '' }, ''],
  [{ OTEL_SDK_DISABLED: 'true' }, ''],
  [{ OTEL_TRACES_EXPORTER: 'none' }, ''],
  [{ OTEL_TRACES_EXPORTER: 'zipkin' }, 'Set it to'],
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, 'http/protobuf or http/json'],
])('with %o nothing is recorded', async (given, advice) => {
  const { lines, stop } = await exportWith({ ...(await receiverForTest()).env, ...given });
  onTestFinished(stop);

  expect(areSpansRecorded()).toBe(false);
  expect(startSpan(() => expect.unreachable())).toBeUndefined();
  expect(lines).toEqual(advice ? [expect.stringContaining(advice)] : []);
});

test('a collector that has gone costs one warning', async () => {
  const { env, close } = await openReceiver();
  const { lines, stop } = await exportWith({ ...env, OTEL_EXPORTER_OTLP_TIMEOUT: '100' });
  await close();

  record('lost');
  await until(() => lines.length > 0);
  record('lost too');
  await stop();

  expect(lines).toEqual([expect.stringContaining('Spans are being dropped')]);
});

const [traceId, spanId] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7'];

test.each([
  [`00-${traceId}-${spanId}-01`, true],
  [`01-${traceId}-${spanId}-01-more`, true],
  [`00-${traceId}-${spanId}-01-more`, false],
  [`ff-${traceId}-${spanId}-01`, false],
  [`00-${'0'.repeat(32)}-${spanId}-01`, false],
  [`00-${traceId.toUpperCase()}-${spanId}-01`, false],
  ['', false],
])('the header "%s" counts: %s', (header, counts) => {
  expect(parseTraceparent(header)?.traceId).toBe(counts ? traceId : undefined);
});
