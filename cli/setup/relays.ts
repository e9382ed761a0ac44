// Puts the relay of the settings in force, whichever was before. store/setup/relay-statements.ts says why that is safe.
import { Connect, ConnectUnreachable } from '../../connectors/index.js';
import type { Queries } from '../../store/database/database.js';
import { hasRelayed, markOutbox } from '../../store/relay/marks.js';
import { relayInForce, slotOf } from '../../store/relay/state.js';
import { dropReplication, handToDebezium, handToPoller, makeReplication } from '../../store/setup/relay-statements.js';
import type { KafkaClient } from '../../streams/kafka/client.js';
import { sendOwed } from '../../streams/relay/poller.js';
import { pause } from '../../streams/service.js';
import { refuseBeforeRepair } from '../recovery/halts.js';
import { demand } from '../settings/settings.js';
import type { Site } from '../site.js';
import { connectorPlan } from './plan.js';

export type Steps = (session: Queries) => Promise<void>;

/** Connect confirms what it has sent each time that it stores its offsets, by default once a minute. */
const confirmationMs = 75_000;

export async function runAll(session: Queries, statements: string[]): Promise<void> {
  for (const statement of statements) await session.query(statement);
}

export function useDebezium(site: Site, kafka: KafkaClient, signal: AbortSignal): Steps {
  const { settings, db, log } = site;
  const { NAMESPACE, CONNECT_URL, DATABASE_URL } = demand(
    settings,
    ['NAMESPACE', 'CONNECT_URL', 'DATABASE_URL'],
    'setup installs the connector there. If Caseline may not, use "caseline setup --print". Without Connect, set CASELINE_RELAY=poller.',
  );
  const connector = connectorPlan(settings, settings.CONNECT_DATABASE_URL ?? DATABASE_URL);
  const connect = new Connect(CONNECT_URL);
  const letPollerCatchUp = async () => sendOwed(db, kafka, { log, signal }, await markOutbox(db, signal));

  return async (session) => {
    const isSwitch = (await relayInForce(session)) === 'poller';
    // An interrupted switch may have left one, on a slot that is about to be replaced.
    if (isSwitch) await connect.remove(NAMESPACE);
    await runAll(session, makeReplication(NAMESPACE));
    if (!isSwitch) await refuseBeforeRepair(site);
    await letPollerCatchUp();
    if (!isSwitch) return connect.install(NAMESPACE, connector);
    await connect.installAfresh(NAMESPACE, connector);
    await session.query(handToDebezium);
    log.warn('Debezium has taken over from the poller.');
    await letPollerCatchUp();
  };
}

export function usePoller(site: Site, signal: AbortSignal): Steps {
  const { settings, db, log } = site;
  return async (session) => {
    const isSwitch = (await relayInForce(session)) === 'debezium';
    await session.query(handToPoller(isSwitch ? await relayedByDebezium(site, signal) : undefined));
    if (isSwitch) log.warn('The poller has taken over from Debezium.');
    const hasSlot = (await slotOf(session, db.namespace)).state !== 'missing';
    if (isSwitch || hasSlot) await removeConnector(site);
    await runAll(session, dropReplication(settings.NAMESPACE));
  };
}

/** The number up to which Kafka surely has every row. Nothing, if Debezium cannot tell. */
async function relayedByDebezium({ db, log }: Site, signal: AbortSignal): Promise<string | undefined> {
  const mark = await markOutbox(db, signal);
  const deadline = Date.now() + confirmationMs;
  while (Date.now() < deadline && (await slotOf(db, db.namespace)).state === 'streaming') {
    if (await hasRelayed(db, mark)) return mark.seq;
    await pause(200, signal);
    signal.throwIfAborted();
  }
  log.warn('Debezium does not confirm what it has sent, so the poller begins with the oldest row that is kept.');
  return undefined;
}

/** A site may leave Debezium just because Connect is down. Without its publication the connector cannot start again. */
async function removeConnector({ settings: { CONNECT_URL, NAMESPACE }, log }: Site): Promise<void> {
  const leftBehind = `Remove connector "${NAMESPACE}" from Kafka Connect yourself`;
  if (!CONNECT_URL) return log.warn(`${leftBehind}: CASELINE_CONNECT_URL is not set.`);
  await new Connect(CONNECT_URL).remove(NAMESPACE).catch((error) => {
    if (!(error instanceof ConnectUnreachable)) throw error;
    log.warn(`${leftBehind}. ${error.message}`);
  });
}
