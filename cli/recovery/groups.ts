import { type Bookmarks, type Position, readBookmarks } from '../../store/recovery/bookmarks.js';
import type { Source } from '../../streams/feed.js';
import { groupOffsets, type PartitionOffsets } from '../../streams/kafka/group-offsets.js';
import { dropRecords, moveGroup, occupiedGroups } from '../../streams/kafka/group-repair.js';
import { pause } from '../../streams/service.js';
import { outboxReadersOf, topicsOf, upstreamReadersOf } from '../consumer-groups.js';
import type { BrokeredSite } from '../site.js';
import { noticeMs } from './halts.js';
import { existingTopics } from './topics.js';

const warnEveryMs = 10_000;

/** Waits for the processes to notice a halt and leave their groups. One with only the `api` role has none to leave. */
export async function untilGroupsAreEmpty(site: BrokeredSite, signal: AbortSignal): Promise<void> {
  const groups = [...outboxReadersOf(site), ...upstreamReadersOf(site)].map(({ group }) => group);
  await pause(2 * noticeMs, signal);
  for (let warnAt = performance.now() + warnEveryMs; ; await pause(200, signal)) {
    signal.throwIfAborted();
    const occupied = await occupiedGroups(site.brokered.kafka, groups);
    if (occupied.length === 0) return;
    if (performance.now() < warnAt) continue;
    site.log.warn(`Waiting for the processes to leave ${occupied.join(', ')}.`);
    warnAt += warnEveryMs;
  }
}

/**
 * Our groups will read only what comes from now on. All that they still need of these topics is about to be sent again,
 * and what is there now would overtake it.
 */
export async function skipToEnds(site: BrokeredSite, topics: string[]): Promise<void> {
  for (const source of outboxReadersOf(site)) {
    const partitions = (await partitionsOf(site, source)).filter(({ topic }) => topics.includes(topic));
    await moveGroup(site.brokered.kafka, source.group, partitions.map(endOf));
  }
}

/** A moved offset would not keep them out for good: Kafka forgets it after a week without members. */
export async function dropCommands(site: BrokeredSite): Promise<void> {
  await dropRecords(site.brokered.kafka, (await partitionsOf(site, site.topology.commands)).map(endOf));
}

/**
 * Takes the readers of other teams' topics back to where they stood before the backup. A time would not do, since a
 * group may have been far behind. They drop what the database has seen.
 */
export async function rewindUpstream(site: BrokeredSite): Promise<void> {
  const { readThrough } = await readBookmarks(site.db);
  const sources = upstreamReadersOf(site);
  for (const group of Object.keys(readThrough).filter((noted) => !sources.some((each) => each.group === noted))) {
    site.log.warn(
      `Group ${group} is not rewound: this project has no such binding. If it should, run this again with --restored and the right --project.`,
    );
  }
  for (const source of sources) {
    const positions = (await partitionsOf(site, source)).map(({ topic, partition, first, committed = first }) => {
      const noted = readThrough[source.group]?.find((each) => each.topic === topic && each.partition === partition);
      return { topic, partition, offset: Math.max(first, Math.min(noted?.offset ?? first, committed)) };
    });
    await moveGroup(site.brokered.kafka, source.group, positions);
  }
}

/** Where those readers stand now. An offset is committed after its effects, so the database has all that lies before. */
export async function upstreamPositions(site: BrokeredSite): Promise<Bookmarks['readThrough']> {
  const positions: Bookmarks['readThrough'] = {};
  for (const source of upstreamReadersOf(site)) {
    positions[source.group] = (await partitionsOf(site, source)).flatMap(({ topic, partition, committed }) =>
      committed === undefined ? [] : { topic, partition, offset: committed },
    );
  }
  return positions;
}

/** Another team's topic may not exist. */
async function partitionsOf(site: BrokeredSite, source: Source): Promise<PartitionOffsets[]> {
  const existing = await existingTopics(site, topicsOf(source));
  const topics = topicsOf(source).filter((topic) => existing.has(topic));
  return topics.length === 0 ? [] : groupOffsets(site.brokered.kafka, source.group, topics);
}

const endOf = ({ topic, partition, end }: PartitionOffsets): Position => ({ topic, partition, offset: end });
