import { topologyFrom } from '../../schemas/topics.js';
import { topicsSetUp } from '../../store/setup/checks.js';
import type { Source } from '../../streams/feed.js';
import { bindingsOf } from '../../streams/inbound/bindings.js';
import { withAdmin } from '../../streams/kafka/connections.js';
import { existingAmong } from '../../streams/kafka/survey.js';
import { replySourcesOf } from '../../streams/outbound/replies.js';
import type { Site } from '../site.js';

/** A namespace that has Kafka. Any other has no relay to lose. */
export type BrokeredSite = Site & Required<Pick<Site, 'brokered'>>;

export const isBrokered = (site: Site): site is BrokeredSite => site.brokered !== undefined;

/** The outbox may hold rows for a pool that the project at hand lacks, and one that cannot be sent stops all others. */
export async function withEveryPool(site: BrokeredSite): Promise<BrokeredSite> {
  return { ...site, topology: topologyFrom(site.db.namespace, await topicsSetUp(site.db)) };
}

export const topicsOf = ({ lanes }: Source): string[] => Object.values(lanes).map(({ name }) => name);

export const existingTopics = ({ brokered }: BrokeredSite, among: string[]): Promise<Set<string>> =>
  withAdmin(brokered.kafka, (admin) => existingAmong(admin, among));

export const hasTopic = async (site: BrokeredSite, topic: string): Promise<boolean> =>
  (await existingTopics(site, [topic])).has(topic);

/** The groups that read what the outbox keeps until they have passed it. */
export function outboxReadersOf({ topology, settings }: Pick<Site, 'topology' | 'settings'>): Source[] {
  const audit = { group: topology.audit.name, lanes: { normal: topology.audit } };
  return [topology.commands, ...topology.pools.values(), topology.lists, ...(settings.AUDIT_STORE ? [audit] : [])];
}

/** The groups that read what other teams write. */
export function upstreamReadersOf({
  topology,
  settings,
  project,
}: Pick<Site, 'topology' | 'settings' | 'project'>): Source[] {
  return [
    ...bindingsOf(topology, settings.TOPIC_RETENTION, project.config.inbound).map(({ source }) => source),
    ...replySourcesOf(settings.NAMESPACE, project.outbound),
  ];
}
