import { setTimeout } from 'node:timers/promises';
import { contracts } from '../../schemas/contracts.js';
import type { Topic } from '../../schemas/topics.js';
import { areHandlersAtWork } from '../../store/recovery/handlers.js';
import { replaceSchemaId, type SchemaUse, schemasInOutbox } from '../../store/recovery/schema-ids.js';
import type { BrokeredSite } from '../site.js';
import { UsageError } from '../usage-error.js';

/** The topics whose schema the registry lacks, or whose kept rows name an id that now means nothing, or something else. */
export async function topicsWithLostSchemas(site: BrokeredSite, topics: Topic[]): Promise<string[]> {
  const stale = await staleUses(site);
  const lost: string[] = [];
  for (const topic of topics) {
    const isStale = stale.some((use) => use.topic === topic.name);
    if (isStale || (await site.brokered.registry.idOf(topic)) === undefined) lost.push(topic.name);
  }
  return lost;
}

/** For `setup`. If it registered them anew, processes would start, and take what is pending for unreadable. */
export async function refuseLostSchemas(site: BrokeredSite): Promise<void> {
  const [stale] = await staleUses(site, 100);
  if (!stale) return;
  throw new UsageError(
    `The registry lacks schema ${stale.id}, with which ${stale.topic} was written. ` +
      'Check CASELINE_SCHEMA_REGISTRY_URL. If the registry has lost its schemas, run "caseline recover".',
  );
}

/** Registers the schemas, and gives the kept rows their new ids. The processes must have been halted. */
export async function mendSchemas(site: BrokeredSite, signal: AbortSignal): Promise<void> {
  const { registry } = site.brokered;
  // A worker leaves its groups before it drains, and its last results still have the old ids.
  while (await areHandlersAtWork(site.db)) await setTimeout(200, undefined, { signal });
  const stale = await staleUses(site);
  for (const topic of site.topology.topics) {
    await registry.register(topic);
    for (const use of stale.filter((each) => each.topic === topic.name)) {
      await replaceSchemaId(site.db, use, (await registry.idOf(topic)) as number);
    }
  }
}

async function staleUses({ db, topology, brokered }: BrokeredSite, newest?: number): Promise<SchemaUse[]> {
  const stale: SchemaUse[] = [];
  for (const use of await schemasInOutbox(db, newest)) {
    const topic = topology.topics.find(({ name }) => name === use.topic);
    if (!topic) continue;
    const registered = await brokered.registry.schemaOf(use.id);
    const text = registered?.language === 'AVRO' ? registered.texts.at(-1) : undefined;
    // Any version of the contract will do: an earlier release may have written the row.
    if (!text || nameOf(text) !== nameOf(contracts[topic.contract].text)) stale.push(use);
  }
  return stale;
}

function nameOf(schema: string): string {
  const { namespace, name } = JSON.parse(schema);
  return `${namespace}.${name}`;
}
