// OpenTelemetry's spans. They have nothing to do with a dossier's trace, which is in store/records/.
import {
  type Attributes,
  context,
  ROOT_CONTEXT,
  type Span,
  type SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from '@opentelemetry/api';
import { formatTraceparent, parseTraceparent, type Spanned } from './traceparent.js';

export interface SpanPlan {
  name: string;
  kind?: SpanKind;
  /** Without one the span begins a trace. */
  parent?: Spanned['traceparent'];
  /** Since when the work has waited, if it has. */
  since?: Date | number;
  /** Another span that has led to this one. */
  link?: Spanned['traceparent'];
  attributes: Attributes;
}

/** A case may wait for months, and no backend keeps a trace open so long. */
const longestWaitMs = 3_600_000;

// One for the process, as OpenTelemetry's own registry is.
let tracer: Tracer | undefined;

export function recordSpansWith(given: Tracer | undefined): void {
  tracer = given;
}

export const areSpansRecorded = (): boolean => tracer !== undefined;

/** While no spans are recorded, it does not even ask for the plan. A span that is never ended is never exported. */
export function startSpan(plan: () => SpanPlan): Span | undefined {
  if (!tracer) return undefined;
  const { name, kind, parent, since, link, attributes } = plan();
  const isLate = since !== undefined && Date.now() - Number(since) > longestWaitMs;
  const links = [link, isLate ? parent : undefined].flatMap((each) => parseTraceparent(each) ?? []);
  const above = isLate ? undefined : parseTraceparent(parent);
  return tracer.startSpan(
    name,
    { kind, attributes, links: links.map((context) => ({ context })) },
    above ? trace.setSpanContext(ROOT_CONTEXT, above) : ROOT_CONTEXT,
  );
}

/** A failure is told only by its code: its text may hold case data. */
export function endSpan(span: Span | undefined, failureCode?: string): void {
  if (failureCode !== undefined)
    span?.setAttribute('error.type', failureCode).setStatus({ code: SpanStatusCode.ERROR });
  span?.end();
}

export const traceparentOf = (span: Span | undefined): string | undefined =>
  span && formatTraceparent(span.spanContext());

/** So that the spans of a project's own instrumentation nest under it. */
export const withActive = <Result>(span: Span | undefined, work: () => Result): Result =>
  span ? context.with(trace.setSpan(ROOT_CONTEXT, span), work) : work();
