import { DiagnosedFailure } from '../../engine/handler-errors.js';
import { refuseLoss } from '../../engine/handler-result.js';
import { atOnce } from '../at-once.js';
import type { ProducedRecord } from '../kafka/topic-writer.js';
import type { OutboundBinding, OutboundTask, ReplyBinding } from './binding.types.js';
import type { Encoder } from './encoders.js';

type Draft = Omit<ProducedRecord, 'value'> & { value: unknown };

export const correlationHeaderOf = ({ correlationHeader = 'correlation-id' }: ReplyBinding): string =>
  correlationHeader;

/** Every attempt at a task gives its record the same id. Throws a `DiagnosedFailure`. */
export async function buildRecord(
  namespace: string,
  binding: OutboundBinding,
  encode: Encoder,
  task: OutboundTask,
): Promise<ProducedRecord> {
  const { reply, cloudEvent } = binding;
  const mapped = draftOf(binding, task);
  const { key, headers, value } = cloudEvent ? asCloudEvent(namespace, binding, cloudEvent, task.key, mapped) : mapped;
  const correlation = reply && { 'reply-topic': reply.topic, [correlationHeaderOf(reply)]: task.key };
  return {
    key,
    headers: { ...(task.traceparent && { traceparent: task.traceparent }), ...headers, id: task.key, ...correlation },
    value: value === null ? null : await encode(value),
  };
}

function draftOf(binding: OutboundBinding, task: OutboundTask): Draft {
  function take<Part>(part: 'key' | 'headers' | 'value', check: (given: unknown) => Part): Part {
    try {
      return check(atOnce(binding[part]?.(task)));
    } catch (error) {
      const failure = {
        code: 'RECORD_NOT_BUILT',
        message: `"${part}" in the binding of "${task.taskType}" failed: ${error instanceof Error ? error.message : error}`,
        fix: 'Correct the dossier, or the binding in caseline.config.ts. Then retry the incident.',
      };
      throw new DiagnosedFailure(failure, { permanent: true });
    }
  }
  return {
    key: binding.key ? take('key', checkKey) : task.caseId,
    headers: take('headers', checkHeaders),
    value: take('value', checkValue),
  };
}

function checkKey(key: unknown): string | null {
  if (typeof key === 'string' || key === null) return key;
  throw new Error(`It returned ${typeof key}, not a string or null.`);
}

function checkHeaders(headers: unknown = {}): Record<string, string> {
  if (typeof headers !== 'object' || Array.isArray(headers)) throw new Error('It returned no object.');
  const present = Object.entries(headers ?? {}).filter(([, text]) => text !== undefined && text !== null);
  const stray = present.find(([, text]) => typeof text !== 'string');
  if (stray) throw new Error(`The header "${stray[0]}" is no string.`);
  return Object.fromEntries(present);
}

function checkValue(value: unknown): unknown {
  if (JSON.stringify(value, refuseLoss) === undefined)
    throw new Error('It returned nothing. For a tombstone, return null.');
  return value;
}

function asCloudEvent(
  namespace: string,
  { encoding }: OutboundBinding,
  { type, source = `/caseline/${namespace}`, mode }: NonNullable<OutboundBinding['cloudEvent']>,
  id: string,
  { key, headers, value }: Draft,
): Draft {
  const all = { ...headers, ce_specversion: '1.0', ce_id: id, ce_source: source, ce_type: type };
  if (mode !== 'structured') {
    const contentType = encoding === 'avro' ? 'application/avro' : 'application/json';
    return { key, headers: { 'content-type': contentType, ...all }, value };
  }
  const entries = Object.entries(all);
  const attributes = entries.flatMap(([name, text]) => (name.startsWith('ce_') ? [[name.slice(3), text]] : []));
  const others = entries.filter(([name]) => !name.startsWith('ce_'));
  return {
    key,
    headers: { ...Object.fromEntries(others), 'content-type': 'application/cloudevents+json' },
    value: { ...Object.fromEntries(attributes), datacontenttype: 'application/json', data: value },
  };
}
