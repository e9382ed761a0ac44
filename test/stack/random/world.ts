// The real store on real PostgreSQL, with the test in the place of Kafka, the workers, the people and the clock.
import { pino } from 'pino';
import { openStore } from '../../../cli/open-store.js';
import { projectOf } from '../../../cli/project.js';
import { readSettings } from '../../../cli/settings/settings.js';
import { setUp } from '../../../cli/setup/apply.js';
import { topologyOf } from '../../../schemas/topics.js';
import { applyCommands } from '../../../store/apply-commands.js';
import { fromRecord } from '../../../store/commands.js';
import { Database } from '../../../store/database/database.js';
import { postgresDriver } from '../../../store/database/postgres.js';
import { findDueCases, wakeCases } from '../../../store/due.js';
import { deleteFromOutbox, readOutbox } from '../../../store/outbox.js';
import { answerRequests } from '../../../store/requests.js';
import { claimTasks } from '../../../store/tasks/claims.js';
import { recordResults } from '../../../store/tasks/results.js';
import { runInline } from '../../../streams/worker/run-inline.js';

export function seeded(seed: number) {
  let state = seed * 7919 + 1;
  const below = (limit: number) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  return { below, oneIn: (count: number) => below(count) === 0, pick: (items) => items[below(items.length || 1)] };
}

export class World {
  /** The attempts that some worker believes it has. */
  claims = [];
  /** Every command that was ever sent. */
  readonly commands = new Map();
  /** The next transaction dies just before its commit, or just after it. */
  crash: 'before' | 'after' | undefined;
  store;

  static async open(databaseUrl: string, namespace: string) {
    const world = new World();
    const driver = postgresDriver(databaseUrl, 2);
    async function connect() {
      const connection = await driver.connect();
      async function query(sql: string, parameters) {
        const crash = sql === 'commit' && world.crash;
        if (!crash) return connection.query(sql, parameters);
        world.crash = undefined;
        if (crash === 'after') await connection.query(sql);
        throw new Error('Crashed.');
      }
      return { query, release: () => connection.release() };
    }
    const settings = readSettings({
      CASELINE_RELAY: 'embedded',
      CASELINE_NAMESPACE: namespace,
      CASELINE_TASK_RETRY_DELAY_MS: '600000',
      CASELINE_WORKER_LEASE_MS: '600000',
    });
    const project = projectOf('.', '', {});
    const db = new Database({ connect, close: driver.close }, namespace);
    const site = {
      settings,
      project,
      db,
      topology: topologyOf(namespace, project.pools),
      log: pino({ level: 'error' }),
    };
    const { signal } = new AbortController();
    await setUp(site, signal);
    world.store = await openStore(site, signal);
    return world;
  }

  sql(text: string, parameters?: unknown[]) {
    return this.store.db.query(text, parameters);
  }

  async request(request) {
    const [{ reply }] = await answerRequests(this.store, [request]);
    return reply;
  }

  /** Gives some records of a topic to a consumer. Unless they are acknowledged, they come again. */
  async #deliver(topic, limit: number, acknowledges: boolean, consume): Promise<number> {
    const rows = await readOutbox(this.store.db, topic.name, limit);
    const decoded = await Promise.all(rows.map(({ payload }) => this.store.codec.decode(topic.contract, payload)));
    if (rows.length > 0) await consume(decoded.map(({ record }) => record));
    if (acknowledges)
      await deleteFromOutbox(
        this.store.db,
        rows.map(({ seq }) => seq),
      );
    return rows.length;
  }

  process(lane: string, limit: number, acknowledges = true) {
    return this.#deliver(this.store.topology.commands.lanes[lane], limit, acknowledges, (records) => {
      const commands = records.map((record) => fromRecord(record).record);
      for (const command of commands) this.commands.set(command.id, command);
      return applyCommands(this.store, commands);
    });
  }

  claim(lane: string, limit: number, acknowledges = true) {
    return this.#deliver(this.store.topology.pools.get('backend').lanes[lane], limit, acknowledges, async (refs) => {
      this.claims.push(...(await claimTasks(this.store, 'worker', refs)));
    });
  }

  /** Ends an attempt, with `handler` giving the outcome of each call. */
  async finish(claim, handler) {
    this.claims = this.claims.filter((each) => each !== claim);
    const { work, taskId } = claim;
    const outcome = await ('call' in work ? handler(work.call) : runInline(taskId, work, handler));
    await recordResults(this.store, [{ ...claim, outcome }]);
  }

  /** Lets the leases, delays and turns of a case run out, or those of all. */
  async passTime(caseId?: string) {
    await this.sql(
      "update caseline.tasks set wake_at = now() - interval '1 s' where wake_at is not null and ($1::uuid is null or case_id = $1)",
      [caseId],
    );
    return this.schedule();
  }

  async schedule(): Promise<number> {
    const due = await findDueCases(this.store, 100);
    if (due.length > 0) await wakeCases(this.store, due);
    return due.length;
  }
}
