import type { Source } from '../streams/feed.js';
import { bindingsOf } from '../streams/inbound/bindings.js';
import { replySourcesOf } from '../streams/outbound/replies.js';
import type { Site } from './site.js';

export const topicsOf = ({ lanes }: Source): string[] => Object.values(lanes).map(({ name }) => name);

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
