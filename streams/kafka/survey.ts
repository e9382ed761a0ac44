import type { Admin, ITopicMetadata } from 'kafkajs';
import type { Lane } from '../../schemas/records.generated.js';
import { lanesOf, type Source } from '../feed.js';
import type { KafkaClient } from './client.js';
import { withAdmin } from './connections.js';
import { errorTypeOf, KafkaRefused, rethrowExplained } from './errors.js';
import { lagOf, readGroupOffsets } from './group-offsets.js';

export interface TopicFacts {
  name: string;
  /** `forbidden` if Caseline has no right on it, which hides whether it exists. */
  state: 'present' | 'missing' | 'forbidden';
  partitions: number;
  underReplicatedPartitions: number;
}

export interface GroupFacts {
  group: string;
  /** Absent with the relay in process. */
  members?: number;
  /** Those whose topic is present. */
  lanes: { lane: Lane; topic: string; partitions?: number; lag: number }[];
}

export interface KafkaFacts {
  topics: TopicFacts[];
  groups: GroupFacts[];
}

/** How these topics and groups stand, asked of the brokers: so it is the same whether or not a group has members. */
export function surveyKafka(kafka: KafkaClient, topicNames: string[], sources: Source[]): Promise<KafkaFacts> {
  const read = sources.flatMap(lanesOf).map(({ topic }) => topic);
  return withAdmin(kafka, async (admin) => {
    const topics = await describeTopics(admin, [...new Set([...topicNames, ...read])]);
    const present = new Set(topics.filter(({ state }) => state === 'present').map(({ name }) => name));
    const groups: GroupFacts[] = [];
    for (const source of sources) groups.push(await describeGroup(admin, source, present));
    return { topics, groups };
  }).catch(rethrowExplained);
}

/** Kafka lists no topic that one may not describe. That must not pass for a loss, so it throws. */
export async function existingAmong(admin: Admin, names: string[]): Promise<Set<string>> {
  const listed = new Set(await admin.listTopics());
  const unlisted = names.filter((name) => !listed.has(name));
  for (const { name, state } of unlisted.length > 0 ? await describeTopics(admin, unlisted) : []) {
    if (state === 'present') listed.add(name);
    if (state === 'forbidden') {
      throw new KafkaRefused(`Kafka's ACLs hide topic ${name} from this user. See "caseline setup --print acls".`);
    }
  }
  return new Set(names.filter((name) => listed.has(name)));
}

const absences: Record<string, TopicFacts['state']> = {
  UNKNOWN_TOPIC_OR_PARTITION: 'missing',
  TOPIC_AUTHORIZATION_FAILED: 'forbidden',
};

/** kafkajs fails the whole question for one topic, and does not say which. So then each is asked about alone. */
async function describeTopics(admin: Admin, names: string[]): Promise<TopicFacts[]> {
  try {
    const { topics } = await admin.fetchTopicMetadata({ topics: names });
    return topics.map(factsOf).sort((one, other) => names.indexOf(one.name) - names.indexOf(other.name));
  } catch (error) {
    const state = absences[errorTypeOf(error) ?? ''];
    if (!state) throw error;
    if (names.length === 1) return names.map((name) => ({ name, state, partitions: 0, underReplicatedPartitions: 0 }));
    const found: TopicFacts[] = [];
    for (const name of names) found.push(...(await describeTopics(admin, [name])));
    return found;
  }
}

const factsOf = ({ name, partitions }: ITopicMetadata): TopicFacts => ({
  name,
  state: 'present',
  partitions: partitions.length,
  underReplicatedPartitions: partitions.filter(({ isr, replicas }) => isr.length < replicas.length).length,
});

async function describeGroup(admin: Admin, source: Source, present: Set<string>): Promise<GroupFacts> {
  const { group } = source;
  const read = lanesOf(source).filter(({ topic }) => present.has(topic));
  const offsets = await readGroupOffsets(
    admin,
    group,
    read.map(({ topic }) => topic),
  );
  const { groups } = await admin.describeGroups([group]);
  return {
    group,
    members: groups[0]?.members.length ?? 0,
    lanes: read.map(({ lane, topic }) => {
      const partitions = offsets.filter((each) => each.topic === topic);
      return {
        lane,
        topic,
        partitions: partitions.length,
        lag: partitions.reduce((sum, each) => sum + lagOf(each), 0),
      };
    }),
  };
}
