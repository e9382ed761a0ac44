import { type Attributes, SpanKind } from '@opentelemetry/api';
import type { SpanPlan } from './spans.js';

const names = {
  namespace: 'caseline.namespace',
  caseId: 'caseline.case.id',
  caseType: 'caseline.case.type',
  elementId: 'caseline.element.id',
  taskId: 'caseline.task.id',
  taskType: 'caseline.task.type',
  attempt: 'caseline.task.attempt',
  commandType: 'caseline.command.type',
  messageId: 'caseline.message.id',
} as const;

/** All that a span may say of a case. */
export type Subject = Partial<Record<keyof typeof names, string | number | null | undefined>>;

/** Takes only the fields above, whatever else the object has. */
export function attributesOf(subject: Subject): Attributes {
  const attributes: Attributes = {};
  for (const [field, name] of Object.entries(names)) attributes[name] = subject[field as keyof Subject] ?? undefined;
  return attributes;
}

/** As the semantic conventions for messaging have it. */
export function messagingSpan(
  operation: 'send' | 'process',
  { topic, partition, offset }: { topic: string; partition?: number; offset?: string },
  subject: Subject,
): SpanPlan {
  return {
    name: `${operation} ${topic}`,
    kind: operation === 'send' ? SpanKind.PRODUCER : SpanKind.CONSUMER,
    attributes: {
      'messaging.system': 'kafka',
      'messaging.operation.name': operation,
      'messaging.operation.type': operation,
      'messaging.destination.name': topic,
      'messaging.destination.partition.id': partition?.toString(),
      'messaging.kafka.offset': offset === undefined ? undefined : Number(offset),
      ...attributesOf(subject),
    },
  };
}
