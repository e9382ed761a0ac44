import type { ContractName } from './contracts.js';
import type { Lane } from './records.generated.js';

export interface Topic<Name extends ContractName = ContractName> {
  name: string;
  contract: Name;
}

/** A consumer group, and the topic that it reads in each lane. */
export interface Queue<Name extends ContractName = ContractName> {
  group: string;
  lanes: Record<Lane, Topic<Name>>;
}

/** Every name that one namespace has in Kafka. */
export interface Topology {
  commands: Queue<'command'>;
  pools: ReadonlyMap<string, Queue<'task'>>;
  caseEvents: Topic<'case-event'>;
  /** The projector's group. */
  lists: { group: string; lanes: { normal: Topic<'case-event'> } };
  deadLetters: Topic<'dead-letter'>;
  signals: Topic<'signal'>;
  inbound: Topic<'inbound'>;
  audit: Topic<'audit'>;
  topics: Topic[];
}

export const lanes: readonly Lane[] = ['normal', 'bulk'];
export const defaultPool = 'backend';
export const builtInPools: readonly string[] = [defaultPool, 'interactive'];

/** The forwarder's. A project has it only if it binds task types to other teams' topics. */
export const outboundPool = 'outbound';

/** Of the task types whose workers fetch over HTTP. It has no topic: its tasks wait in their table. */
export const externalPool = 'external';

export function topologyOf(namespace: string, poolNames: readonly string[]): Topology {
  const topic = <Name extends ContractName>(name: string, contract: Name): Topic<Name> => ({
    name: `${namespace}.${name}`,
    contract,
  });
  const queue = <Name extends ContractName>(group: string, name: string, contract: Name): Queue<Name> => ({
    group: `${namespace}.${group}`,
    lanes: { normal: topic(name, contract), bulk: topic(`${name}.bulk`, contract) },
  });

  const commands = queue('processor', 'commands', 'command');
  const queueOf = (pool: string) =>
    pool === outboundPool ? queue('forwarder', pool, 'task') : queue(`workers.${pool}`, `tasks.${pool}`, 'task');
  const pools = new Map(poolNames.map((pool) => [pool, queueOf(pool)]));
  const caseEvents = topic('case-events', 'case-event');
  const deadLetters = topic('dead-letters', 'dead-letter');
  const signals = topic('signals', 'signal');
  const inbound = topic('inbound', 'inbound');
  const audit = topic('audit', 'audit');
  const queued = [commands, ...pools.values()].flatMap((each): Topic[] => Object.values(each.lanes));
  return {
    commands,
    pools,
    caseEvents,
    lists: { group: `${namespace}.lists`, lanes: { normal: caseEvents } },
    deadLetters,
    signals,
    inbound,
    audit,
    topics: [...queued, caseEvents, deadLetters, signals, inbound, audit],
  };
}

/** From the names of the topics that were set up, for work that must not depend on the project at hand. */
export function topologyFrom(namespace: string, topics: string[]): Topology {
  const pools = topics.flatMap((name) => /^[^.]+\.tasks\.([^.]+)$/.exec(name)?.[1] ?? []);
  return topologyOf(namespace, topics.includes(`${namespace}.${outboundPool}`) ? [...pools, outboundPool] : pools);
}

export const subjectOf = (topic: Topic): string => `${topic.name}-value`;

export const commandTopicsOf = ({ commands }: Topology): string[] => lanes.map((lane) => commands.lanes[lane].name);
