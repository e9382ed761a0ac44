import type { BoundTopic } from '../schemas/asyncapi.js';
import type { RecordFormat } from '../streams/inbound/record.types.js';
import type { OutboundBinding } from '../streams/outbound/binding.types.js';
import { correlationHeaderOf } from '../streams/outbound/build-record.js';
import type { Project } from './project.js';

export const boundTopicsOf = ({ config, outbound }: Project): BoundTopic[] => [
  ...Object.entries(config.inbound ?? {}).map(([name, binding]) => received(`inbound-${name}`, binding)),
  ...[...outbound].flatMap(([taskType, binding]) => topicsOfTask(taskType, binding)),
];

const received = (
  id: string,
  { topic, format = 'plain' }: { topic: string; format?: RecordFormat },
  headers: BoundTopic['headers'] = {},
): BoundTopic => ({
  id,
  address: topic,
  action: 'receive',
  description: `In the format "${format}": JSON, or Avro or JSON Schema in the Confluent wire format.`,
  contentType: 'application/json',
  headers,
});

function topicsOfTask(taskType: string, binding: OutboundBinding): BoundTopic[] {
  const { topic, encoding = 'json', subject = `${topic}-value`, cloudEvent, reply } = binding;
  const correlation = reply && { [correlationHeaderOf(reply)]: "The task's id, which a reply repeats." };
  const mode = cloudEvent && (cloudEvent.mode ?? 'binary');
  const sent: BoundTopic = {
    id: `outbound-${taskType}`,
    address: topic,
    action: 'send',
    description:
      `In the encoding "${encoding}"${encoding === 'json' ? '' : `, by the subject ${subject}`}.` +
      (cloudEvent ? ` Each is a ${mode} CloudEvent of the type ${cloudEvent.type}.` : ''),
    contentType: `application/${mode === 'structured' ? 'cloudevents+json' : encoding === 'avro' ? 'avro' : 'json'}`,
    headers: { id: 'The same for every repeat.', ...(reply && { 'reply-topic': reply.topic }), ...correlation },
  };
  return reply ? [sent, received(`reply-${taskType}`, reply, correlation)] : [sent];
}
