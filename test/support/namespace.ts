// A namespace of its own on a real stack, with real Caseline processes. Tests and benchmarks both use it.
import { randomBytes } from 'node:crypto';
import kafkajs from 'kafkajs';
import { Database } from '../../store/database/database.js';
import { postgresDriver } from '../../store/database/postgres.js';
import { Api } from './api.js';
import { Cli, runCli } from './cli.js';
import { removeNamespace } from './remove-namespace.js';
import { until } from './until.js';

export class Namespace {
  readonly name = `t_${randomBytes(4).toString('hex')}`;
  readonly env;
  readonly db: Database;
  readonly kafka;
  readonly #processes: Cli[] = [];

  constructor(
    settings: object,
    readonly project: string,
  ) {
    this.env = { ...settings, CASELINE_NAMESPACE: this.name, CASELINE_ADMIN_TOKEN: 'test-token', CASELINE_PORT: '0' };
    this.db = new Database(postgresDriver(this.env.CASELINE_DATABASE_URL, 3), this.name);
    const brokers = this.env.CASELINE_KAFKA_BROKERS.split(',');
    this.kafka = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING });
  }

  cli(args: string[], env = {}) {
    return runCli([...args, '--project', this.project], { ...this.env, ...env });
  }

  async setUp(env = {}): Promise<this> {
    const { code, output } = await this.cli(['setup'], env);
    if (code !== 0) throw new Error(output);
    return this;
  }

  /** Starts a process without waiting for it. */
  launch(roles: string, env = {}, args: string[] = []): Cli {
    const cli = new Cli(['serve', '--roles', roles, '--project', this.project, ...args], { ...this.env, ...env });
    this.#processes.push(cli);
    return cli;
  }

  async serve(roles = 'api,processor,worker,lists', env = {}, args: string[] = []) {
    return this.whenReady(this.launch(roles, env, args));
  }

  async whenReady(cli: Cli) {
    const api = new Api(await cli.printed(/"url":"([^"]+)"/), this.env.CASELINE_ADMIN_TOKEN);
    await until(
      () => api.call('GET', '/readyz'),
      // A test may start its processor later, or never.
      ({ status, body }) => status === 200 || `${body.findings}` === 'NO_PROCESSOR',
    );
    return Object.assign(cli, { api });
  }

  async count(rows: string, parameters?: unknown[]): Promise<number> {
    const [{ count }] = await this.db.query(`select count(*)::int from ${rows}`, parameters);
    return count;
  }

  completedCases(): Promise<number> {
    return this.count(`caseline.cases where status = 'completed'`);
  }

  async stopProcesses(): Promise<void> {
    await Promise.all(this.#processes.splice(0).map((cli) => cli.stop('SIGKILL')));
  }

  async remove(): Promise<void> {
    await this.stopProcesses();
    await removeNamespace(this.db, this.env.CASELINE_CONNECT_URL);
    await this.db.close();
  }
}
