import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import kafkajs from 'kafkajs';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { projectOf } from '../../cli/project.js';
import { readSettings } from '../../cli/settings/settings.js';
import { openSite } from '../../cli/site.js';
import { jarsFolder } from '../../cli/stack/jars.js';
import { choosePorts } from '../../cli/stack/ports.js';
import { requirePrerequisites } from '../../cli/stack/prerequisites.js';
import { Server } from '../../cli/stack/server.js';
import { newClusterId, prepareKafka } from '../../cli/stack/servers/kafka.js';
import { ensureTopics } from '../../streams/kafka/topic-admin.js';
import { model } from '../engine/model-builder.js';
import { temporaryFolder } from '../support/folders.js';
import { bareNamespace, counting, freshNamespace } from '../support/on-stack.js';
import { describeOnStack, stackSettings } from '../support/stack.js';
import { withAdmin } from '../support/topics.js';
import { until } from '../support/until.js';

function selfSigned() {
  const folder = temporaryFolder();
  const command = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext';
  execFileSync('openssl', [...command.split(' '), 'subjectAltName=IP:127.0.0.1'], { cwd: folder, stdio: 'pipe' });
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(folder, name), 'utf8'));
  return { key, cert, certFile: join(folder, 'cert.pem') };
}

async function siteWith(env) {
  const settings = readSettings({ ...stackSettings, ...env });
  const site = await openSite(settings, projectOf('.', '', {}), undefined, pino({ level: 'silent' }));
  onTestFinished(() => site.db.close());
  return site;
}

async function startSecuredBroker({ key, cert }) {
  const folder = temporaryFolder();
  const ports = await choosePorts(join(folder, 'ports.json'), ['broker', 'controller', 'secured']);
  const { signal } = new AbortController();
  const { java } = await requirePrerequisites();
  const site = { folder, logFile: join(folder, 'log'), tuning: 'quick-start', signal, java, jars: jarsFolder() };
  const node = { id: 1, brokerPort: ports.broker, controllerPort: ports.controller };
  const spec = await prepareKafka(site, node, { id: newClusterId(), nodes: [node] });
  const advertised = `PLAINTEXT://${spec.address},SASL_SSL://127.0.0.1:${ports.secured}`;
  appendFileSync(join(folder, 'keystore.pem'), key + cert);
  appendFileSync(
    join(folder, 'server.properties'),
    `listeners=${advertised},CONTROLLER://127.0.0.1:${ports.controller}
     advertised.listeners=${advertised}
     listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL
     ssl.keystore.type=PEM
     ssl.keystore.location=keystore.pem
     authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
     super.users=User:ANONYMOUS
     sasl.enabled.mechanisms=PLAIN
     listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_app="right";`,
  );
  const server = new Server(spec, signal, () => {});
  onTestFinished(() => server.kill());
  await server.start();
  return { asAdmin: spec.address, asApp: `127.0.0.1:${ports.secured}` };
}

/** What an administrator does with the lines of `setup --print acls`. */
function aclsIn(commands: string, principal: string) {
  const { AclResourceTypes, AclOperationTypes, AclPermissionTypes, ResourcePatternTypes } = kafkajs;
  return commands
    .trim()
    .split('\n')
    .flatMap((line) =>
      [...line.matchAll(/--(topic|group) (\S+)/g)].map(([, type, resourceName]) => ({
        resourceType: AclResourceTypes[type.toUpperCase()],
        resourceName,
        resourcePatternType: ResourcePatternTypes.LITERAL,
        principal,
        host: '*',
        operation: AclOperationTypes[line.match(/--operation (\w+)/)[1].toUpperCase()],
        permissionType: AclPermissionTypes.ALLOW,
      })),
    );
}

describeOnStack('secured servers', () => {
  test('Kafka with TLS, SASL and only the ACLs that setup prints', async () => {
    const identity = selfSigned();
    const { asAdmin, asApp } = await startSecuredBroker(identity);
    const app = {
      CASELINE_KAFKA_BROKERS: asApp,
      CASELINE_KAFKA_CA_FILE: identity.certFile,
      CASELINE_KAFKA_SASL_MECHANISM: 'plain',
      CASELINE_KAFKA_USERNAME: 'app',
      CASELINE_KAFKA_PASSWORD: 'right',
    };
    const ns = await freshNamespace({
      CASELINE_KAFKA_BROKERS: asAdmin,
      CASELINE_RELAY: 'poller',
      CASELINE_PARTITIONS: '1',
    });
    const acls = aclsIn((await ns.cli(['setup', '--print', 'acls'])).stdout, 'User:app');
    const grant = (type) =>
      withAdmin(ns.kafka, (admin) => admin.createAcls({ acl: acls.filter((acl) => acl.resourceType === type) }));
    expect((await ns.cli(['doctor'], app)).output).toContain('Group authorization failed');

    await grant(kafkajs.AclResourceTypes.GROUP);
    const forbidden = await ns.cli(['doctor'], app);
    expect(forbidden.output).toContain('TOPIC_FORBIDDEN');
    expect(forbidden.output).not.toContain('TOPICS_LOST');

    await grant(kafkajs.AclResourceTypes.TOPIC);
    const { api } = await ns.serve(undefined, app);
    await api.deploy(model('job').serviceTask('work', counting).end());
    expect(await api.run('job')).toMatchObject({ status: 'completed' });
    expect(await ns.cli(['doctor'], app)).toMatchObject({ code: 0, stdout: expect.stringContaining('is healthy') });

    const makeTopic = async (changes) =>
      ensureTopics(
        (await siteWith({ ...app, ...changes })).brokered.kafka,
        [{ name: 't', partitions: 1, config: {} }],
        {},
      );
    await expect(makeTopic({})).rejects.toThrow(/Kafka refused.*setup --print/);
    await expect(makeTopic({ CASELINE_KAFKA_PASSWORD: 'wrong' })).rejects.toThrow(
      /authentication failed.*CASELINE_KAFKA_/,
    );
    await expect(makeTopic({ CASELINE_KAFKA_CA_FILE: selfSigned().certFile })).rejects.toThrow(/certificate/);
  });

  test('PostgreSQL with TLS', async () => {
    const { key, cert, certFile } = selfSigned();
    const { db } = await siteWith({});
    // The server writes its own files, since it may run as another user.
    for (const [name, text] of Object.entries({ 'server.key': key, 'server.crt': cert })) {
      await db.query(`copy (select regexp_split_to_table('${text}', '\\n')) to program 'umask 077; cat > ${name}'`);
    }
    const turnTls = async (value: string) => {
      await db.query(`alter system set ssl = ${value}`);
      await db.query('select pg_reload_conf()');
      await until(async () => (await db.query('show ssl'))[0].ssl === value);
    };
    onTestFinished(() => turnTls('off'));
    await turnTls('on');
    const isEncrypted = async (authority: string) => {
      const url = `${stackSettings.CASELINE_DATABASE_URL}?sslmode=verify-ca&sslrootcert=${authority}`;
      const site = await siteWith({ CASELINE_DATABASE_URL: url });
      return (await site.db.query('select ssl from pg_stat_ssl where pid = pg_backend_pid()'))[0].ssl;
    };

    expect(await isEncrypted(certFile)).toBe(true);
    await expect(isEncrypted(selfSigned().certFile)).rejects.toThrow(/certificate/);
  });

  test('a schema registry with credentials', async () => {
    const registry = new URL(stackSettings.CASELINE_SCHEMA_REGISTRY_URL);
    const guard = createServer((asked, response) => {
      const { method, headers, url } = asked;
      if (headers.authorization !== `Basic ${btoa('app:right')}`) return void response.writeHead(401).end('{}');
      const forwarded = request(new URL(url, registry), { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      );
      asked.pipe(forwarded);
    });
    await once(guard.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void guard.close());
    const ns = await bareNamespace({
      CASELINE_SCHEMA_REGISTRY_URL: `http://127.0.0.1:${guard.address().port}${registry.pathname}`,
      CASELINE_SCHEMA_REGISTRY_USERNAME: 'app',
    });

    const refused = await ns.cli(['setup'], { CASELINE_SCHEMA_REGISTRY_PASSWORD: 'wrong' });
    const accepted = await ns.cli(['setup'], { CASELINE_SCHEMA_REGISTRY_PASSWORD: 'right' });

    expect(refused).toMatchObject({ code: 1, output: expect.stringContaining('refused the credentials') });
    expect(accepted.code, accepted.output).toBe(0);
  });
});
