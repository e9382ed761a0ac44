// What two looks at a topic tell. Kafka is the only witness, and one that has lost its data does not say so.

/** One partition as Kafka shows it now. */
export interface PartitionSighting {
  first: number;
  end: number;
  /** By our group. Absent if Kafka knows of none. */
  committed?: number;
  /** Where the records from the last look's time begin, and where those from this one's do. */
  sinceLastLook?: number;
  sinceThisLook: number;
}

/** What is kept of a look. Each list is by partition. */
export interface Seen {
  atMs: number;
  ends: number[];
  /** The furthest that our group has ever come. A rewind, or offsets that Kafka has forgotten, undo no reading. */
  read: number[];
  since: number[];
}

export interface Look {
  atMs: number;
  partitions: PartitionSighting[];
  /** Whether one of our groups must read the topic. */
  isRead: boolean;
  /** A recovery has just made up for whatever Kafka has deleted. */
  isAfterRecovery: boolean;
}

export function judgeLook(last: Seen | undefined, look: Look): { seen: Seen } | { loss: string } {
  const { atMs, partitions, isRead, isAfterRecovery } = look;
  if (last && wasMadeAnew(last, partitions)) {
    return { loss: 'Its offsets have gone back: it was deleted, made anew, or cut short.' };
  }
  // An offset beyond the end is left over from the topic's former life.
  const commits = partitions.map(({ end, committed = 0 }) => (!isRead ? end : committed <= end ? committed : 0));
  // Not what is committed now: a group that finds its place deleted goes on behind the gap, and commits there.
  const readBefore = last?.read ?? (isAfterRecovery ? partitions.map(({ first }) => first) : commits);
  if (isRead && partitions.some(({ first }, index) => first > (readBefore[index] ?? 0))) {
    return { loss: 'Kafka has deleted records that our group was not seen to read.' };
  }
  const read = commits.map((offset, index) => Math.max(offset, readBefore[index] ?? 0));
  const [ends, since] = [partitions.map(({ end }) => end), partitions.map(({ sinceThisLook }) => sinceThisLook)];
  return { seen: { atMs, ends, read, since } };
}

/** A new topic may have grown beyond the old one's ends. But the records from a given time never move to the front. */
const wasMadeAnew = ({ ends, since }: Seen, partitions: PartitionSighting[]): boolean =>
  ends.some((end, index) => {
    const { end: endNow = 0, sinceLastLook = 0 } = partitions[index] ?? {};
    return endNow < end || sinceLastLook < (since[index] as number);
  });
