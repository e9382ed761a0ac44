import { isSpanContextValid, type SpanContext } from '@opentelemetry/api';

/** Whatever carries on the work of a request: a command, a task, a message, a record. Only while spans are recorded. */
export interface Spanned {
  /** The span that it follows from, as W3C Trace Context writes it. */
  traceparent?: string | null | undefined;
}

// A later version may add fields.
const format = /^(?!ff)(?!00.{53}.)[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})(?:-|$)/;

/** Anyone may have written the header. One that is malformed counts as none. */
export function parseTraceparent(header: Spanned['traceparent']): SpanContext | undefined {
  const [, traceId = '', spanId = '', flags = ''] = format.exec(header ?? '') ?? [];
  const parsed = { traceId, spanId, traceFlags: Number.parseInt(flags, 16), isRemote: true };
  return isSpanContextValid(parsed) ? parsed : undefined;
}

export const formatTraceparent = ({ traceId, spanId, traceFlags }: SpanContext): string =>
  `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`;

/** For a log line. */
export const traceIdOf = ({ traceparent }: Spanned): string | undefined => parseTraceparent(traceparent)?.traceId;

export const traceparentIn = ({ headers }: { headers: Record<string, Buffer> }): string | undefined =>
  headers.traceparent?.toString('latin1', 0, 256) || undefined;
