import { type ContractName, contracts } from './contracts.js';
import { subjectOf, type Topic, type Topology } from './topics.js';

/** A topic as one of the project's bindings uses it. The schema of its values is not Caseline's to know. */
export interface BoundTopic {
  id: string;
  address: string;
  action: 'send' | 'receive';
  description: string;
  contentType: string;
  /** Those that every record has, each with what it holds. */
  headers: Record<string, string>;
}

/** The namespace's topics as an AsyncAPI 3 document. Its operations are Caseline's: you receive what it sends. */
export function asyncApiOf(
  namespace: string,
  { topics, inbound, commands, pools, lists }: Topology,
  bound: BoundTopic[] = [],
): object {
  const sends = topics.filter((topic) => topic !== inbound).map((topic) => operationOf('send', topic));
  const receives = [commands, ...pools.values(), lists].flatMap(({ group, lanes }) =>
    Object.values(lanes).map((topic) => operationOf('receive', topic, group)),
  );
  const used = [...new Set(topics.map(({ contract }) => contract))];
  return {
    asyncapi: '3.0.0',
    info: {
      title: `Caseline, namespace ${namespace}`,
      version: '1',
      description: 'Its own topics hold Avro in the Confluent wire format. Any record may be delivered more than once.',
    },
    defaultContentType: 'application/avro',
    channels: Object.fromEntries([
      ...topics.map((topic) => [topic.name, channelOf(topic)]),
      ...bound.map((topic) => [topic.id, boundChannelOf(topic)]),
    ]),
    operations: Object.fromEntries([
      operationOf('receive', inbound),
      ...sends,
      ...receives,
      ...bound.map(({ action, id }) => operationOf(action, { name: id })),
    ]),
    components: { messages: Object.fromEntries(used.map((name) => [name, messageOf(name)])) },
  };
}

const channelOf = (topic: Topic): object => ({
  address: topic.name,
  description: `Its schemas are registered under the subject ${subjectOf(topic)}.`,
  messages: { [topic.contract]: { $ref: `#/components/messages/${topic.contract}` } },
});

function boundChannelOf({ address, description, contentType, headers }: BoundTopic): object {
  const properties = Object.fromEntries(
    Object.entries(headers).map(([name, holds]) => [name, { type: 'string', description: holds }]),
  );
  const record = { contentType, headers: { type: 'object', properties, required: Object.keys(headers) } };
  return { address, description, messages: { record } };
}

const operationOf = (action: 'send' | 'receive', { name }: { name: string }, group?: string): [string, object] => [
  `${action}.${name}`,
  {
    action,
    channel: { $ref: `#/channels/${encodeURIComponent(name.replaceAll('~', '~0').replaceAll('/', '~1'))}` },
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
