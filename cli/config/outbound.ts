import Type from 'typebox';
import { formats } from '../../streams/inbound/formats.js';
import type { OutboundBinding } from '../../streams/outbound/binding.types.js';
import { correlationHeaderOf } from '../../streams/outbound/build-record.js';
import { Mapping, Topic } from './inbound.js';
import { exactly, Limit } from './shapes.js';

const Text = Type.String({ minLength: 1, maxLength: 255 });

export const OutboundShape = Type.Object(
  {
    topic: Topic,
    value: Mapping,
    key: Type.Optional(Mapping),
    headers: Type.Optional(Mapping),
    encoding: Type.Optional(Type.Enum(['json', 'avro', 'json-schema'])),
    subject: Type.Optional(Text),
    cloudEvent: Type.Optional(
      Type.Object(
        { type: Text, source: Type.Optional(Text), mode: Type.Optional(Type.Enum(['binary', 'structured'])) },
        exactly,
      ),
    ),
    reply: Type.Optional(
      Type.Object(
        {
          topic: Topic,
          format: Type.Optional(Type.Enum(Object.keys(formats))),
          correlationHeader: Type.Optional(Text),
          timeoutMs: Type.Optional(Limit),
          result: Type.Optional(Mapping),
        },
        exactly,
      ),
    ),
  },
  exactly,
);

type Bindings = ReadonlyMap<string, OutboundBinding>;

/** What is wrong with a binding of the right shape, among the project's others and its handlers. */
export function faultOfBinding(
  taskType: string,
  bindings: Bindings,
  handled: ReadonlyMap<string, unknown>,
): string | undefined {
  const { encoding = 'json', subject, cloudEvent, reply } = bindings.get(taskType) as OutboundBinding;
  if (handled.has(taskType)) return 'also has a handler in "tasks". Remove one of the two.';
  if (subject && encoding === 'json') return 'names a subject, which only the encodings "avro" and "json-schema" use.';
  if (cloudEvent?.mode === 'structured' && encoding !== 'json')
    return 'is a structured CloudEvent, which needs the encoding "json". Use the mode "binary".';
  if (!reply) return undefined;
  for (const [name, other] of bindings) {
    if (other.topic === reply.topic && other.reply)
      return `would take the requests of "${name}" for replies. Give them different topics.`;
    if (other.reply?.topic !== reply.topic) continue;
    const agree =
      correlationHeaderOf(other.reply) === correlationHeaderOf(reply) &&
      (other.reply.format ?? 'plain') === (reply.format ?? 'plain');
    if (!agree) return `shares its reply topic with "${name}", so it needs the same format and correlationHeader.`;
  }
}
