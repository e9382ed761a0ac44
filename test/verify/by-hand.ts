// The real store, with the test in the place of the relay, the workers and the scheduler. Nothing happens unasked.
import { openStore } from '../../cli/open-store.js';
import { applyCommands } from '../../store/apply-commands.js';
import { requestRepair } from '../../store/cases/repairs.js';
import { startCase } from '../../store/cases/start-case.js';
import { fromRecord } from '../../store/commands.js';
import { deploy } from '../../store/deployments/deploy.js';
import { projectEvents } from '../../store/lists/project.js';
import { send } from '../../store/messages/post.js';
import { answerRequests, onCase } from '../../store/requests.js';
import { admin } from '../../store/rights/callers.js';
import { wakeCases } from '../../store/scheduler/due.js';
import { userTaskOf } from '../../store/tasks/access.js';
import { claimTasks } from '../../store/tasks/claims.js';
import { recordResults } from '../../store/tasks/results.js';
import { handInTask, startTask } from '../../store/tasks/user-tasks.js';

export class ByHand {
  /** Every command that was delivered. */
  readonly commands = [];
  /** The rows stay in the outbox, as they do under a relay to Kafka. */
  readonly #cursors = new Map();

  constructor(readonly store) {}

  static async open(site) {
    return new ByHand(await openStore(site, new AbortController().signal));
  }

  sql(text: string, ...parameters) {
    return this.store.db.query(text, parameters);
  }

  async request(request) {
    const [{ reply, refusal }] = await answerRequests(this.store, [request]);
    if (refusal) throw refusal;
    return reply;
  }

  async deploy(...models) {
    const files = models.map((each) => ({ name: each.id, bytes: Buffer.from(each.xml()) }));
    await this.request(await deploy(this.store, files, 'admin'));
  }

  async start(type: string, dossier = {}, businessKey?: string): Promise<string> {
    return (await this.request(startCase({ actor: 'admin', lane: 'normal' }, { type, dossier, businessKey }))).id;
  }

  startMany(type: string, count: number) {
    const start = () => startCase({ actor: 'admin', lane: 'normal' }, { type, dossier: {} });
    return answerRequests(this.store, Array.from({ length: count }, start));
  }

  /** As a restore from before the first case would. The models stay. */
  async forgetCases() {
    const tables = 'cases history tasks timers subscriptions messages parked_commands incidents archivals outbox inbox';
    for (const table of tables.split(' ')) await this.sql(`delete from caseline.${table}`);
    for (const table of ['listed_tasks', 'listed_cases']) await this.store.lists.query(`delete from caseline.${table}`);
  }

  repair(caseId: string, repair) {
    return this.request(requestRepair('admin', caseId, repair));
  }

  send(sending) {
    return this.request(send('admin', { kind: 'message', payload: {}, ...sending }));
  }

  take = (caseId: string, elementId: string) => this.#atTask(caseId, elementId, (at) => startTask(at));

  handIn = (caseId: string, elementId: string) =>
    this.#atTask(caseId, elementId, (at) => handInTask(at, { variables: {} }));

  /** Bids for the case's open automatic tasks, and returns the claims. */
  async claim(caseId: string) {
    const bids = await this.sql(
      `select id as "taskId", case_id as "caseId" from caseline.tasks where case_id = $1 and status = 'open' order by id`,
      caseId,
    );
    return claimTasks(this.store, 'worker', bids);
  }

  report(claim, variables = {}) {
    return this.end(claim, { kind: 'completed', result: { variables }, callbacks: [] });
  }

  end(claim, outcome) {
    return recordResults(this.store, [{ ...claim, outcome }]);
  }

  wake(caseId: string) {
    return wakeCases(this.store, [caseId]);
  }

  async endLeases(caseId: string) {
    await this.sql(
      `update caseline.tasks set wake_at = '2000-01-01' where case_id = $1 and status = 'started'`,
      caseId,
    );
    await this.wake(caseId);
  }

  apply(commands) {
    return applyCommands(this.store, commands);
  }

  /** Delivers the commands, and those that follow from them, and then the case events. */
  async settle() {
    const { commands, caseEvents } = this.store.topology;
    for (;;) {
      const unread = (await this.unread(commands.lanes.normal)).map((record) => fromRecord(record).record);
      if (unread.length === 0) break;
      this.commands.push(...unread);
      await this.apply(unread);
    }
    await projectEvents(this.store, await this.unread(caseEvents));
  }

  async unread({ name, contract }) {
    const after = this.#cursors.get(name) ?? 0;
    const rows = await this.sql(
      'select seq, payload from caseline.outbox where topic = $1 and seq > $2 order by 1',
      name,
      after,
    );
    this.#cursors.set(name, rows.at(-1)?.seq ?? after);
    const decoded = await Promise.all(
      rows.map(({ payload }) => this.store.codec.decode(contract, Buffer.from(payload))),
    );
    return decoded.map(({ record }) => record);
  }

  async dossierOf(caseId: string) {
    return (await this.sql('select dossier from caseline.cases where id = $1', caseId))[0].dossier;
  }

  #atTask(caseId: string, elementId: string, act) {
    return this.request(
      onCase(caseId, (file) => {
        const { id } = [...file.tasks.values()].find((task) => task.elementId === elementId);
        return act({ file, task: userTaskOf(file, id), caller: admin });
      }),
    );
  }
}
