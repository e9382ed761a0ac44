import { contracts } from '../../schemas/contracts.js';
import { compatibility } from '../../schemas/registry.js';
import { subjectOf, type Topology } from '../../schemas/topics.js';
import { inNamespace } from '../../store/database/database.js';
import { listsSchemaOf, listsStatements } from '../../store/lists/setup.js';
import { grantStatements, setupStatements } from '../../store/setup/statements.js';
import { bindingsOf } from '../../streams/inbound/bindings.js';
import { resolveReplication } from '../../streams/kafka/topic-admin.js';
import { replySourcesOf } from '../../streams/outbound/replies.js';
import { type SetupPart, setupParts } from '../choices.js';
import type { Project } from '../project.js';
import type { Settings } from '../settings/settings.js';
import { connectorPlan, topicPlans } from './plan.js';

const bootstrap = '--bootstrap-server "$BROKERS"';

function topics(settings: Settings, topology: Topology): string {
  const wanted = { factor: settings.REPLICATION_FACTOR, minInSync: settings.MIN_INSYNC_REPLICAS };
  const { factor, minInSync } = resolveReplication(wanted, Number.POSITIVE_INFINITY);
  const commands = topicPlans(settings, topology).map(({ name, partitions, config }) => {
    const configs = Object.entries({ ...config, 'min.insync.replicas': minInSync }).map(
      (entry) => `--config ${entry.join('=')}`,
    );
    const shape = `--partitions ${partitions} --replication-factor ${factor} ${configs.join(' ')}`;
    return `kafka-topics.sh ${bootstrap} --create --if-not-exists --topic ${name} ${shape}`;
  });
  return commands.join('\n');
}

function acls(settings: Settings, topology: Topology, { config, outbound }: Project): string {
  const allow = (principal: string, operation: string, resources: string[]) =>
    `kafka-acls.sh ${bootstrap} --add --allow-principal "$${principal}" --operation ${operation} ${resources.join(' ')}`;
  const written = topicPlans(settings, topology).map(({ name }) => `--topic ${name}`);
  const upstream = bindingsOf(topology, settings.TOPIC_RETENTION, config.inbound).map(({ source }) => source);
  const replies = replySourcesOf(settings.NAMESPACE, outbound);
  const published = [...new Set([...outbound.values()].map(({ topic }) => `--topic ${topic}`))];
  const read = [topology.commands, ...topology.pools.values(), topology.lists, ...upstream, ...replies].map(
    ({ group, lanes }) => [`--group ${group}`, ...Object.values(lanes).map(({ name }) => `--topic ${name}`)],
  );
  return [
    allow('CONNECT_PRINCIPAL', 'Write', written),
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

function sql({ NAMESPACE, DATABASE_URL, CONNECT_DATABASE_URL = DATABASE_URL }: Settings, topology: Topology): string {
  const statements = [
    ...setupStatements(NAMESPACE, topology, 'debezium').map((statement) => inNamespace(NAMESPACE, statement)),
    ...grantStatements(NAMESPACE, { caseline: userOf(DATABASE_URL), debezium: userOf(CONNECT_DATABASE_URL) }),
  ];
  return scriptOf(statements);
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
  acls: { print: acls, heading: 'ACLs. Set CASELINE_PRINCIPAL and CONNECT_PRINCIPAL, such as User:caseline.' },
  schemas: { print: schemas, heading: 'Schemas, one subject a line, for the schema registry.' },
  sql: { print: sql, heading: 'SQL, for psql. Run it outside a transaction.' },
  'lists-sql': { print: listsSql, heading: 'SQL for the lists, in the same database or in their own.' },
  connector: { print: connector, heading: "Connector, to POST to Connect's /connectors. Fill in the password." },
};

/** One part alone can be piped to the tool that takes it. */
export function printSetup(settings: Settings, topology: Topology, project: Project, only?: SetupPart): string {
  if (only) return printedParts[only].print(settings, topology, project);
  const sections = setupParts
    .map((part) => printedParts[part])
    .map(({ heading, print }) => `# ${heading}\n\n${print(settings, topology, project)}`);
  return sections.join('\n\n');
}
