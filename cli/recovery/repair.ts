import { raiseEpoch } from '../../store/events/epoch.js';
import { newId } from '../../store/ids.js';
import { requestRebuild } from '../../store/lists/rebuilds.js';
import { missingListsSetup } from '../../store/lists/setup.js';
import { readBookmarks } from '../../store/recovery/bookmarks.js';
import { remakeSlot } from '../../store/recovery/slot.js';
import { endHalt, endRecovery, type Finding, needsHalt, recordFindings } from '../../store/recovery/state.js';
import { whilePollerHeld } from '../../store/relay/hold.js';
import type { Mark } from '../../store/relay/marks.js';
import { resendOutbox } from '../../store/relay/resend.js';
import { relayInForce } from '../../store/relay/state.js';
import { holdPruning, resumePruning } from '../../store/retention/state.js';
import { ensureTopics } from '../../streams/kafka/topic-admin.js';
import { sendOwed } from '../../streams/relay/poller.js';
import { listsOf } from '../lists-database.js';
import { connectorPlan, replicationOf, topicPlans } from '../setup/plan.js';
import type { BrokeredSite } from '../site.js';
import { connectOf, repairHold } from './diagnose.js';
import { dropCommands, rewindUpstream, skipToEnds, untilGroupsAreEmpty } from './groups.js';
import { mendSchemas } from './schemas.js';
import { withEveryPool } from './topics.js';

export interface Step {
  title: string;
  run(signal: AbortSignal): Promise<unknown>;
}

/** What mends these findings, in order. Each step is safe to repeat, so an interrupted repair simply begins again. */
export async function planRepair(given: BrokeredSite, findings: Finding[]): Promise<Step[]> {
  if (findings.length === 0) return [];
  const site = await withEveryPool(given);
  const { db, settings, topology, log } = site;
  const { kafka } = site.brokered;
  const found = (kind: Finding['kind']): boolean => findings.some((finding) => finding.kind === kind);
  const [halts, isRestore] = [findings.some(needsHalt), found('restore')];
  const spoilt = isRestore ? topology.topics.map(({ name }) => name) : findings.flatMap(({ topics = [] }) => topics);
  const relay = await relayInForce(db);
  const connect = relay === 'debezium' && connectOf(site);
  const plans = topicPlans({ ...settings, RELAY: relay }, topology);
  const databaseUrl = (settings.CONNECT_DATABASE_URL ?? settings.DATABASE_URL) as URL;
  let resent: Mark;

  async function queueUnconfirmed(): Promise<void> {
    resent = await resendOutbox(db, (await readBookmarks(db)).relayedThrough);
  }

  async function queueAll(): Promise<void> {
    resent = await whilePollerHeld(db, () => skipToEnds(site, spoilt).then(() => resendOutbox(db)));
  }

  const step = (title: string, run: Step['run']): Step => ({ title, run });
  const steps = [
    step('Hold all pruning.', async () => {
      await recordFindings(db, findings);
      await holdPruning(db, repairHold);
    }),
    connect && step('Stop the connector.', () => connect.stop(db.namespace)),
    halts && step('Halt the processes.', (signal) => untilGroupsAreEmpty(site, signal)),
    step('Make the topics that are missing.', async () => {
      for (const remark of await ensureTopics(kafka, plans, replicationOf(settings))) log.warn(remark);
    }),
    found('schemas') &&
      step('Register the schemas, and put their ids in the kept rows.', (signal) => mendSchemas(site, signal)),
    isRestore && step('Delete the commands on the topics.', () => dropCommands(site)),
    isRestore && step('Rewind inbound topics and replies to before the backup.', () => rewindUpstream(site)),
    isRestore && step('Begin a new epoch of case events.', () => raiseEpoch(db)),
    connect && step('Make a new replication slot.', () => remakeSlot(db)),
    // After the slot, so that each row is among these or in the slot.
    halts
      ? step("Move Caseline's groups past what is spoilt, and queue every kept row of the outbox.", queueAll)
      : step('Queue the rows that may not have reached Kafka.', queueUnconfirmed),
    halts && step('Let the processes go on.', () => endHalt(db)),
    // Before the connector, so that no newer row overtakes them.
    step('Send the queued rows, in order.', (signal) => sendOwed(db, kafka, { log, signal }, resent)),
    connect &&
      step('Start the connector.', () => connect.installAfresh(db.namespace, connectorPlan(settings, databaseUrl))),
    isRestore && step('Ask for a rebuild of the lists.', () => rebuildLists(site)),
    step('Let pruning go on.', async () => {
      await resumePruning(db);
      await endRecovery(db);
    }),
  ];
  return steps.filter((each) => each !== false);
}

/** Lists that were not in the backup are made by `setup`, and then build themselves. */
async function rebuildLists(site: BrokeredSite): Promise<void> {
  const lists = listsOf(site);
  if (!(await missingListsSetup(lists))) await requestRebuild(lists, newId(), 'caseline recover');
}
