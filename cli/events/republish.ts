import { checkFilter, selectCases, type Unread } from '../../store/events/history-pages.js';
import { republishPage } from '../../store/events/republish.js';
import type { Outgoing } from '../../store/outbox.js';
import type { Store } from '../../store/store.js';
import { TopicReader } from '../../streams/kafka/topic-reader.js';
import type { Loop } from '../../streams/service.js';
import { withLifetime } from '../lifetime.js';
import { terminalLog } from '../log.js';
import { openStore } from '../open-store.js';
import { whenServersAnswer } from '../patience.js';
import { readProject } from '../project.js';
import { readSettings } from '../settings/settings.js';
import { brokersOf, dataFolderOf, openSite, type Site } from '../site.js';
import { UsageError } from '../usage-error.js';

const reportEveryMs = 5000;

interface Options {
  project: string;
  type?: string;
  case?: string;
  after?: string;
}

/** The relay has one page at a time, so live work never waits behind more than that. */
export function republish({ project, type, case: caseId, after }: Options): Promise<void> {
  return withStore(project, async (store, { kafka }, loop) => {
    const filter = { type, caseId, afterCaseId: after };
    await checkFilter(store.db, filter);
    const reader = new TopicReader(kafka, store.topology.caseEvents.name);
    const done = { events: 0, cases: 0, after };
    const progress = () => `Republished ${done.events} events of ${done.cases} cases.`;
    const resumption = () => (done.after ? `To go on from here, add --after ${done.after}` : 'Run it again to go on.');
    const reporting = setInterval(() => console.error(`${progress()} ${resumption()}`), reportEveryMs);
    try {
      await reader.open('end');
      for await (const group of selectCases(store.db, filter)) {
        for (let unread: Unread | undefined = group; unread; ) {
          const { sent, rest } = await republishPage(store, unread);
          await untilRelayed(reader, sent, loop);
          done.events += sent.length;
          unread = rest;
        }
        done.cases += group.caseIds.length;
        done.after = group.caseIds.at(-1);
      }
      console.log(progress());
    } catch (cause) {
      throw new UsageError(`${(cause as Error).message}\n${progress()} ${resumption()}`, { cause });
    } finally {
      clearInterval(reporting);
      await reader.close();
    }
  });
}

/** Looks on the topic itself: the slot moves only when Connect stores its offsets, which may be once a minute. */
async function untilRelayed(reader: TopicReader, sent: Outgoing[], loop: Loop): Promise<void> {
  const awaited = new Set(sent.map(({ payload }) => payload.toString('latin1')));
  const warning = setInterval(() => loop.log.warn('Waiting for the relay. Run "caseline doctor".'), 2 * reportEveryMs);
  try {
    while (awaited.size > 0) {
      loop.signal.throwIfAborted();
      const records = await whenServersAnswer(loop, () => reader.read());
      for (const { value } of records) awaited.delete(value?.toString('latin1') ?? '');
    }
  } finally {
    clearInterval(warning);
  }
}

/** It goes to the database and not to the API, since after a restore no process should be running yet. */
function withStore(
  folder: string,
  work: (store: Store, brokered: NonNullable<Site['brokered']>, loop: Loop) => Promise<void>,
): Promise<void> {
  return withLifetime(async ({ signal, defer }) => {
    const settings = readSettings(process.env);
    const log = terminalLog(settings.LOG_LEVEL);
    const brokered = brokersOf(settings, log);
    const project = await readProject(folder);
    const site = await openSite(settings, project, dataFolderOf(settings, project), log);
    defer(() => site.db.close());
    await work(await openStore(site, signal), brokered, { log, signal });
  });
}
