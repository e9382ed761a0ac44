import { Connect, heartbeatTopic } from '../../connectors/index.js';
import { type Finding, merged, recoveryState, slotIsGone } from '../../store/recovery/state.js';
import { relayState } from '../../store/relay/state.js';
import { lossesOf } from '../../store/retention/state.js';
import { demand } from '../settings/settings.js';
import type { BrokeredSite } from '../site.js';
import { findLostFuture } from './lost-future.js';
import { topicsThatWentBack } from './lost-topics.js';
import { topicsWithLostSchemas } from './schemas.js';
import { existingTopics, hasTopic, withEveryPool } from './topics.js';

/** Why a repair holds pruning. Retention keeps it among the losses, though it is none. */
export const repairHold = '"caseline recover" has not finished.';

export function connectOf({ settings }: BrokeredSite): Connect {
  return new Connect(demand(settings, ['CONNECT_URL'], 'recover stops and resets the connector there.').CONNECT_URL);
}

/** Works out what has been lost, and changes nothing. An unfinished repair's findings are among them. */
export async function diagnose(given: BrokeredSite): Promise<Finding[]> {
  const site = await withEveryPool(given);
  const { findings } = await recoveryState(site.db);
  const fresh = [await findLostFuture(site), await lostTopics(site), await lostSchemas(site), await brokenRelay(site)];
  return merged(
    findings,
    fresh.filter((finding) => finding !== undefined),
  );
}

async function lostTopics(site: BrokeredSite): Promise<Finding | undefined> {
  const names = site.topology.topics.map(({ name }) => name);
  const existing = await existingTopics(site, names);
  const noticed = (await lossesOf(site.db)).filter(({ cause }) => cause !== repairHold).map(({ topic }) => topic);
  const emptied = [...noticed, ...(await topicsThatWentBack(site))];
  const topics = names.filter((name) => !existing.has(name) || emptied.includes(name));
  if (topics.length === 0) return undefined;
  return { kind: 'topics', detail: `Kafka has lost records of ${named(site, topics)}.`, topics };
}

async function lostSchemas(site: BrokeredSite): Promise<Finding | undefined> {
  const topics = await topicsWithLostSchemas(site, site.topology.topics);
  if (topics.length === 0) return undefined;
  return { kind: 'schemas', detail: `The registry has lost the schemas of ${named(site, topics)}.`, topics };
}

/** A connector that somebody has paused or stopped is not broken. */
async function brokenRelay(site: BrokeredSite): Promise<Finding | undefined> {
  const { namespace } = site.db;
  const { relay, slot } = await relayState(site.db);
  if (relay !== 'debezium') return undefined;
  if (slot?.state === 'missing') return slotIsGone;
  if (slot?.state === 'lost') {
    return { kind: 'slot', detail: 'The replication slot was invalidated, or its publication dropped or changed.' };
  }
  // Where an administrator keeps the connector, the slot is all that can be seen of it.
  if (slot?.state === 'streaming' && !site.settings.CONNECT_URL) return undefined;
  const { phase, reason } = await connectOf(site).state(namespace);
  if (phase === 'missing') return { kind: 'connector', detail: 'The connector is gone.' };
  if (phase === 'failed') return { kind: 'connector', detail: `The connector has failed: ${reason}` };
  if (await hasTopic(site, heartbeatTopic(namespace))) return undefined;
  return { kind: 'connector', detail: "The topic of the connector's heartbeats is gone." };
}

const named = ({ topology }: BrokeredSite, topics: string[]): string =>
  topics.length === topology.topics.length ? 'all topics' : topics.join(', ');
