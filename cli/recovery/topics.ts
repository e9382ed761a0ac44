import { topologyFrom } from '../../schemas/topics.js';
import { topicsSetUp } from '../../store/setup/checks.js';
import { withAdmin } from '../../streams/kafka/connections.js';
import { existingAmong } from '../../streams/kafka/survey.js';
import type { BrokeredSite } from '../site.js';

/** The outbox may hold rows for a pool that the project at hand lacks, and one that cannot be sent stops all others. */
export async function withEveryPool(site: BrokeredSite): Promise<BrokeredSite> {
  return { ...site, topology: topologyFrom(site.db.namespace, await topicsSetUp(site.db)) };
}

export const existingTopics = ({ brokered }: BrokeredSite, among: string[]): Promise<Set<string>> =>
  withAdmin(brokered.kafka, (admin) => existingAmong(admin, among));

export const hasTopic = async (site: BrokeredSite, topic: string): Promise<boolean> =>
  (await existingTopics(site, [topic])).has(topic);
