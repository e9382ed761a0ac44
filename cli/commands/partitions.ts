import type { Topology } from '../../schemas/topics.js';
import { addPartitions, type Growth, type Reading } from '../add-partitions.js';
import { topicsOf } from '../consumer-groups.js';
import { readProject } from '../project.js';
import { UsageError } from '../usage-error.js';
import { forEachSite } from './each-site.js';

interface Options {
  project: string;
  waitFor?: string[];
  patience: number;
}

export async function partitions(count: number, groups: string[], options: Options): Promise<void> {
  if (options.waitFor && !groups.includes('lists'))
    throw new UsageError('--wait-for names readers of the case events, which grow only with the group "lists".');
  const project = await readProject(options.project);
  await forEachSite(project, async (site, signal) => {
    if (!site.brokered) throw new UsageError(`Namespace "${site.db.namespace}" runs without Kafka.`);
    const growth = growthOf(site.db.namespace, site.topology, count, groups, options);
    for (const [topic, had] of await addPartitions(site, site.brokered.kafka, growth, signal))
      console.log(`Topic ${topic} has ${count} partitions${had === count ? ' already' : `, up from ${had}`}.`);
  });
}

/** A task is claimed by compare-and-set, and the lists keep the latest event: only commands need their order. */
function growthOf(namespace: string, topology: Topology, count: number, names: string[], options: Options): Growth {
  const readings = new Map<string, Reading>(
    [topology.commands, ...topology.pools.values(), topology.lists].map((source) => [
      source.group.slice(`${namespace}.`.length),
      { group: source.group, topics: topicsOf(source) },
    ]),
  );
  const chosen = [...new Set(names)].map((name) => {
    const reading = readings.get(name);
    if (reading) return reading;
    throw new UsageError(`There is no group "${name}". Choose from ${[...readings.keys()].join(', ')}.`);
  });
  const others = (options.waitFor ?? []).map((group) => ({ group, topics: [topology.caseEvents.name] }));
  return {
    topics: chosen.flatMap(({ topics }) => topics),
    count,
    inOrder: [...chosen.filter(({ group }) => group === topology.commands.group), ...others],
    patienceMs: options.patience * 1000,
  };
}
