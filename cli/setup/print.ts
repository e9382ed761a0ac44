import { contracts } from '../../schemas/contracts.js';
import { compatibility } from '../../schemas/registry.js';
import { subjectOf, type Topology } from '../../schemas/topics.js';
import { inNamespace } from '../../store/database/database.js';
import { listsSchemaOf, listsStatements } from '../../store/lists/setup.js';
import { relayStatements } from '../../store/setup/relay-statements.js';
import { grantStatements, setupStatements } from '../../store/setup/statements.js';
import { resolveReplication } from '../../streams/kafka/topic-admin.js';
import { type SetupPart, setupParts } from '../choices.js';
import { outboxReadersOf, topicsOf, upstreamReadersOf } from '../consumer-groups.js';
import type { Project } from '../project.js';
import { relayOf, type Settings } from '../settings/settings.js';
import { UsageError } from '../usage-error.js';
import { connectorPlan, replicationOf, topicPlans } from './plan.js';

const bootstrap = '--bootstrap-server "$BROKERS"';

function topics(settings: Settings, topology: Topology): string {
  const { factor, minInSync } = resolveReplication(replicationOf(settings), Number.POSITIVE_INFINITY);
  const commands = topicPlans(settings, topology).map(({ name, partitions, config, ifNew }) => {
    const configs = Object.entries({ ...ifNew, ...config, 'min.insync.replicas': minInSync }).map(
      (entry) => `--config ${entry.join('=')}`,
    );
    const shape = `--partitions ${partitions} --replication-factor ${factor} ${configs.join(' ')}`;
    return `kafka-topics.sh ${bootstrap} --create --if-not-exists --topic ${name} ${shape}`;
  });
  return commands.join('\n');
}

function acls(settings: Settings, topology: Topology, project: Project): string {
  const allow = (principal: string, operation: string, resources: string[]) =>
    `kafka-acls.sh ${bootstrap} --add --allow-principal "$${principal}" --operation ${operation} ${resources.join(' ')}`;
  const written = topicPlans(settings, topology).map(({ name }) => `--topic ${name}`);
  const published = [...new Set([...project.outbound.values()].map(({ topic }) => `--topic ${topic}`))];
  const readers = [...outboxReadersOf({ topology, settings }), ...upstreamReadersOf({ topology, settings, project })];
  const read = readers.map((source) => [
    `--group ${source.group}`,
    ...topicsOf(source).map((name) => `--topic ${name}`),
  ]);
  return [
    allow(relayOf(settings) === 'poller' ? 'CASELINE_PRINCIPAL' : 'CONNECT_PRINCIPAL', 'Write', written),
    // Kafka hides a topic that one may not describe, so nobody could tell whether it is lost.
    allow('CASELINE_PRINCIPAL', 'Describe', written),
    ...read.map((each) => allow('CASELINE_PRINCIPAL', 'Read', each)),
    ...published.map((topic) => allow('CASELINE_PRINCIPAL', 'Write', [topic])),
  ].join('\n');
}

function schemas(_: Settings, topology: Topology): string {
  const subjects = topology.topics.map((topic) => ({
    subject: subjectOf(topic),
    compatibility,
    schema: contracts[topic.contract].text,
  }));
  return subjects.map((subject) => JSON.stringify(subject)).join('\n');
}

const userOf = (url?: URL): string | undefined => decodeURIComponent(url?.username ?? '') || undefined;
const scriptOf = (statements: string[]): string => statements.map((statement) => `${statement};`).join('\n\n');

function sql(settings: Settings, topology: Topology): string {
  const { NAMESPACE, DATABASE_URL, CONNECT_DATABASE_URL = DATABASE_URL } = settings;
  const relay = relayOf(settings);
  const debezium = relay === 'debezium' ? userOf(CONNECT_DATABASE_URL) : undefined;
  const own = (statements: string[]) => statements.map((statement) => inNamespace(NAMESPACE, statement));
  return scriptOf([
    ...own(setupStatements(NAMESPACE, topology, relay)),
    ...grantStatements(NAMESPACE, { caseline: userOf(DATABASE_URL), debezium }),
    ...own(relayStatements(NAMESPACE, relay)),
  ]);
}

function listsSql({
  NAMESPACE,
  DATABASE_URL,
  LISTS_DATABASE_URL = DATABASE_URL,
  LISTS_INDEXED_LABELS,
}: Settings): string {
  const schema = listsSchemaOf(NAMESPACE);
  return scriptOf([
    ...listsStatements(schema, LISTS_INDEXED_LABELS).map((statement) => inNamespace(schema, statement)),
    ...grantStatements(schema, { caseline: userOf(LISTS_DATABASE_URL) }),
  ]);
}

function connector(settings: Settings): string {
  const url = settings.CONNECT_DATABASE_URL ?? settings.DATABASE_URL ?? new URL('postgres://USER@HOST/DATABASE');
  const config = { ...connectorPlan(settings, url), 'database.password': 'PASSWORD' };
  return JSON.stringify({ name: settings.NAMESPACE, config }, null, 2);
}

const printedParts = {
  topics: { print: topics, heading: 'Topics. Set BROKERS.' },
  acls: { print: acls, heading: 'ACLs. Set each PRINCIPAL, such as User:caseline.' },
  schemas: { print: schemas, heading: 'Schemas, one subject a line, for the schema registry.' },
  sql: { print: sql, heading: 'SQL, for psql. Run it outside a transaction, with ON_ERROR_STOP set.' },
  'lists-sql': { print: listsSql, heading: 'SQL for the lists, in the same database or in their own.' },
  connector: { print: connector, heading: "Connector, to POST to Connect's /connectors. Fill in the password." },
};

/** One part alone can be piped to the tool that takes it. */
export function printSetup(settings: Settings, topology: Topology, project: Project, only?: SetupPart): string {
  const relay = relayOf(settings);
  if (relay === 'embedded')
    throw new UsageError('The embedded relay sets itself up. Run "caseline setup" without --print.');
  const parts = setupParts.filter((part) => part !== 'connector' || relay === 'debezium');
  if (only && !parts.includes(only))
    throw new UsageError('The poller needs no connector, and CASELINE_RELAY is poller.');
  if (only) return printedParts[only].print(settings, topology, project);
  const sections = parts
    .map((part) => printedParts[part])
    .map(({ heading, print }) => `# ${heading}\n\n${print(settings, topology, project)}`);
  return sections.join('\n\n');
}
