import { Codec } from '../../schemas/codec.js';
import { latestUnknown, type Witness } from '../../store/recovery/lost-future.js';
import type { Finding } from '../../store/recovery/state.js';
import { TopicReader } from '../../streams/kafka/topic-reader.js';
import type { BrokeredSite } from '../site.js';
import { hasTopic } from './topics.js';

/** Of each partition. The very last ones may be repeats, or may have been written since the restore. */
const witnessesToHear = 100;

/** Asks Kafka whether it knows of changes that the database has forgotten. */
export async function findLostFuture(site: BrokeredSite): Promise<Finding | undefined> {
  if (!(await hasTopic(site, site.topology.caseEvents.name))) return undefined;
  const unknown = await latestUnknown(site.db, await lastEvents(site));
  if (!unknown) return undefined;
  const at = new Date(unknown.at).toISOString();
  return { kind: 'restore', detail: `The database has gone back: Kafka has case events up to ${at} that it lacks.` };
}

async function lastEvents({ brokered: { kafka, registry }, topology }: BrokeredSite): Promise<Witness[]> {
  const codec = await Codec.open(registry, []);
  const reader = new TopicReader(kafka, topology.caseEvents.name);
  const events: Witness[] = [];
  try {
    await reader.open(witnessesToHear);
    while (!reader.hasCaughtUp) {
      for (const { value } of await reader.read()) {
        const decoded = await codec.decode('case-event', value);
        if ('record' in decoded) events.push(decoded.record);
      }
    }
    return events;
  } finally {
    await reader.close();
  }
}
