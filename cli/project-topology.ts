import { type Topology, topologyOf } from '../schemas/topics.js';
import type { Project } from './project.js';
import { UsageError } from './usage-error.js';

/** Refuses a project that binds tasks to the namespace's own topics, where a record would pass for Caseline's. */
export function projectTopology(namespace: string, { pools, outbound }: Project): Topology {
  const topology = topologyOf(namespace, pools);
  const own = new Set(topology.topics.map(({ name }) => name));
  const inbound = topology.inbound.name;
  const refusal = (place: string, topic: string, fix: string) =>
    new UsageError(`outbound.${place} names ${topic}, which is one of this namespace's own topics. ${fix}`);

  for (const [taskType, { topic, reply }] of outbound) {
    if (own.has(topic) && topic !== inbound) {
      throw refusal(`${taskType}.topic`, topic, `Name another team's topic, or ${inbound} to reach cases here.`);
    }
    if (reply && own.has(reply.topic)) {
      throw refusal(`${taskType}.reply.topic`, reply.topic, 'Name the topic on which the other team answers.');
    }
  }
  return topology;
}
