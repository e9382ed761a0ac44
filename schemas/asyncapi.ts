import { type ContractName, contracts } from './contracts.js';
import { subjectOf, type Topic, type Topology } from './topics.js';

/** The namespace's topics as an AsyncAPI 3 document. Its operations are Caseline's: you receive what it sends. */
export function asyncApiOf(namespace: string, { topics, inbound, commands, pools }: Topology): object {
  const sends = topics.filter((topic) => topic !== inbound).map((topic) => operationOf('send', topic));
  const receives = [commands, ...pools.values()].flatMap(({ group, lanes }) =>
    Object.values(lanes).map((topic) => operationOf('receive', topic, group)),
  );
  const used = [...new Set(topics.map(({ contract }) => contract))];
  return {
    asyncapi: '3.0.0',
    info: {
      title: `Caseline, namespace ${namespace}`,
      version: '1',
      description: 'Values are Avro in the Confluent wire format. Any record may be delivered more than once.',
    },
    defaultContentType: 'application/avro',
    channels: Object.fromEntries(topics.map((topic) => [topic.name, channelOf(topic)])),
    operations: Object.fromEntries([operationOf('receive', inbound), ...sends, ...receives]),
    components: { messages: Object.fromEntries(used.map((name) => [name, messageOf(name)])) },
  };
}

const channelOf = (topic: Topic): object => ({
  address: topic.name,
  description: `Its schemas are registered under the subject ${subjectOf(topic)}.`,
  messages: { [topic.contract]: { $ref: `#/components/messages/${topic.contract}` } },
});

const operationOf = (action: 'send' | 'receive', { name }: Topic, group?: string): [string, object] => [
  `${action}.${name}`,
  {
    action,
    channel: { $ref: `#/channels/${name}` },
    ...(group && { bindings: { kafka: { groupId: { type: 'string', const: group } } } }),
  },
];

function messageOf(name: ContractName): object {
  const schema: { name: string; doc: string } = JSON.parse(contracts[name].text);
  return {
    name: schema.name,
    summary: schema.doc,
    payload: { schemaFormat: 'application/vnd.apache.avro+json;version=1.9.0', schema },
    bindings: { kafka: { key: { type: 'string' }, schemaIdLocation: 'payload', schemaIdPayloadEncoding: 'confluent' } },
  };
}
