import { topologyOf } from '../schemas/topics.js';
import type { Project } from './project.js';
import type { Settings } from './settings/settings.js';
import { UsageError } from './usage-error.js';

const placeholder = '{tenant}';

/** The project as one tenant runs it, with its own topics in the bindings. */
export function projectFor({ NAMESPACE, TENANTS = [NAMESPACE] }: Settings, project: Project): Project {
  const others = TENANTS.filter((each) => each !== NAMESPACE);
  const theirs = new Set(others.flatMap((other) => topicsOwnedBy(other, project)));
  const filled = (name: string): string => name.replaceAll(placeholder, NAMESPACE);

  function written(place: string, topic: string): string {
    if (!theirs.has(filled(topic))) return filled(topic);
    throw new UsageError(
      `${place} names ${filled(topic)}, which is one tenant's own topic. Write ${placeholder} for the namespace.`,
    );
  }
  function read(place: string, topic: string): string {
    if (others.length === 0 || topic.includes(placeholder)) return written(place, topic);
    throw new UsageError(
      `${place} names ${topic}, whose records every tenant would get. Give each its own, such as ${topic}.${placeholder}.`,
    );
  }

  const inbound = Object.entries(project.config.inbound ?? {}).map(
    ([name, binding]) => [name, { ...binding, topic: read(`inbound.${name}.topic`, binding.topic) }] as const,
  );
  const outbound = [...project.outbound].map(([type, { topic, subject, reply, ...rest }]) => {
    const own = {
      topic: written(`outbound.${type}.topic`, topic),
      subject: subject && filled(subject),
      reply: reply && { ...reply, topic: read(`outbound.${type}.reply.topic`, reply.topic) },
    };
    return [type, { ...rest, ...own }] as const;
  });
  const config = { ...project.config, inbound: project.config.inbound && Object.fromEntries(inbound) };
  return { ...project, config, outbound: new Map(outbound) };
}

function topicsOwnedBy(tenant: string, { pools, config, outbound }: Project): string[] {
  const replies = [...outbound.values()].flatMap(({ reply }) => reply ?? []);
  const bound = [...Object.values(config.inbound ?? {}), ...outbound.values(), ...replies].map(({ topic }) => topic);
  return [
    ...topologyOf(tenant, pools).topics.map(({ name }) => name),
    ...bound.filter((topic) => topic.includes(placeholder)).map((topic) => topic.replaceAll(placeholder, tenant)),
  ];
}
