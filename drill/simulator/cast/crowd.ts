import type { Repair } from '../../../store/cases/repairs.js';
import { type PauseTarget, pausesInForce, pauseType, resumeType } from '../../../store/lock/pauses.js';
import type { Sending } from '../../../store/messages/post.js';
import { onCase } from '../../../store/requests.js';
import { admin } from '../../../store/rights/callers.js';
import type { CaseView } from '../../../store/shapes/cases.js';
import type { TaskView } from '../../../store/shapes/tasks.js';
import { requestEscalation } from '../../../store/tasks/escalations.js';
import { addOneOff, requestWithdrawal } from '../../../store/tasks/one-offs.js';
import { type AtTask, assignTask, releaseTask, renewLease, startTask } from '../../../store/tasks/user-tasks.js';
import { readCase } from '../../../store/views/cases.js';
import { SIGNALS } from '../../../test/engine/random/random-parts.js';
import type { Broker } from '../kafka/broker.js';
import type { Move, World } from '../world.js';
import type { Clients, Errand } from './clients.js';
import { businessKey, errorCode, newDossier, variables } from './data.js';
import { atTask, batch, command, handIn, post, repair, start } from './errands.js';
import type { Repertoire } from './models.js';

/** People, operators and other systems, who act at random on what they saw a moment ago. Much of it is refused. */
export class Crowd {
  readonly #world: World;
  readonly #clients: Clients;
  readonly #broker: Broker;
  readonly #repertoire: Repertoire;
  readonly #pausable: PauseTarget[];
  readonly #casesAtOnce: number;

  constructor(world: World, clients: Clients, broker: Broker, repertoire: Repertoire, taskTypes: string[]) {
    this.#world = world;
    this.#clients = clients;
    this.#broker = broker;
    this.#repertoire = repertoire;
    this.#pausable = [
      { scope: 'case-type', name: world.dice.pick(repertoire.types) },
      { scope: 'task-type', name: world.dice.pick(taskTypes) ?? 'none' },
    ];
    this.#casesAtOnce = 1 + world.dice.below(3);
  }

  async act(): Promise<void> {
    const { dice, store } = this.#world;
    const active = await activeCases(this.#world);
    if (active.length < this.#casesAtOnce && (active.length === 0 || dice.oneIn(2))) {
      const newCase = {
        type: dice.pick(this.#repertoire.types),
        businessKey: businessKey(dice),
        dossier: newDossier(dice),
      };
      return this.#clients.send(start(dice.oneIn(4) ? 'bulk' : 'normal', newCase));
    }
    const found = await readCase(store.db, dice.pick(active));
    const form = dice.pick(found.tasks.filter(({ kind }) => kind === 'user'));
    await this.#world.makeOneOf([
      ...(form ? this.#ofPeople(form) : []),
      ...this.#ofOperators(found, await pausesInForce(store.db)),
      ...this.#ofSystems(found),
    ]);
  }

  #sending(weight: number, errand: Errand): Move {
    return [weight, () => this.#clients.send(errand)];
  }

  #ofPeople(task: TaskView): Move[] {
    const { dice } = this.#world;
    const caller = { ...admin, user: dice.pick(['ann', 'ann', 'bo']) };
    const [data, code] = [variables(this.#world), errorCode(dice)];
    const acting = (weight: number, name: string, act: (at: AtTask) => unknown): Move =>
      this.#sending(weight, { name, request: atTask(task, caller, act) });
    const escalation = atTask(task, caller, (at) => requestEscalation(at, code, data));
    const withdrawal = onCase(task.caseId, (file) => requestWithdrawal(file, caller, task.id));
    return [
      this.#sending(
        task.status === 'started' ? 20 : 40,
        handIn(task, caller, { variables: data, ...(dice.oneIn(10) && { error: { code } }) }),
      ),
      acting(task.status === 'open' ? 30 : 1, 'start a task', startTask),
      acting(task.status === 'started' ? 12 : 0, 'release a task', releaseTask),
      acting(task.status === 'started' ? 12 : 0, 'renew a lease', renewLease),
      acting(2, 'assign a task', (task) => assignTask(task, caller.user)),
      this.#sending(6, command('escalate', escalation)),
      this.#sending(1, command('withdraw a task', withdrawal)),
    ];
  }

  #ofOperators({ id, tasks, incidents, parked, pausedBy }: CaseView, [pause]: PauseTarget[]): Move[] {
    const { dice } = this.#world;
    const [task, incident, entry] = [dice.pick(tasks), dice.pick(incidents), dice.pick(parked)];
    const [data, target] = [variables(this.#world), dice.pick(this.#pausable)];
    const repairing = (weight: number, action?: Repair): Move[] =>
      action ? [this.#sending(weight, repair(id, action))] : [];
    const oneOff = { name: 'Ask', spec: { kind: 'user' }, isRequired: dice.oneIn(2) } as const;
    return [
      ...repairing(30, incident && { type: 'RetryIncident', incidentId: incident.id }),
      ...repairing(2, task && { type: 'ReopenTask', taskId: task.id }),
      ...repairing(2, task && { type: 'SupplyResult', taskId: task.id, variables: data }),
      ...repairing(2, entry && { type: 'DiscardCommand', commandId: entry.id }),
      ...repairing(6, { type: 'EditDossier', variables: { n: dice.below(5) } }),
      ...repairing(2, { type: 'UnlockCase' }),
      ...repairing(1, { type: 'CancelCase' }),
      ...repairing(pausedBy ? 40 : 1, { type: pausedBy ? 'ResumeCase' : 'PauseCase' }),
      pause
        ? this.#sending(12, { name: 'resume a type', request: resumeType('operator', pause) })
        : this.#sending(1, { name: 'pause a type', request: pauseType('operator', target) }),
      this.#sending(2, batch(dice.pick(['complete-tasks', 'complete-tasks', 'retry-incidents', 'cancel-cases']))),
      this.#sending(1, { name: 'add a task', request: onCase(id, (file) => addOneOff(file, admin, oneOff)) }),
    ];
  }

  #ofSystems({ id, subscriptions }: CaseView): Move[] {
    const { dice, store, clock } = this.#world;
    const awaited = dice.pick(subscriptions.filter((each) => each.kind !== 'timer'));
    const kind = awaited?.kind === 'signal' || (!awaited && dice.oneIn(2)) ? 'signal' : 'message';
    const sending: Sending = {
      kind,
      name: awaited?.name ?? dice.pick(kind === 'signal' ? SIGNALS : this.#repertoire.messages),
      payload: variables(this.#world),
      ...dice.pick([{ caseId: id }, { correlationKey: businessKey(dice) }, kind === 'signal' ? {} : { caseId: id }]),
      ...(dice.oneIn(4) && { id: `${dice.below(3)}` }),
    };
    const produce = (): void => {
      this.#world.tally.add('requests', `produce a ${kind}`);
      this.#world.tell(`upstream produces ${JSON.stringify(sending)}`);
      this.#broker.produce(store.topology.inbound.name, id, Buffer.from(JSON.stringify(sending)));
    };
    const timer = dice.pick(subscriptions.filter((each) => each.kind === 'timer'));
    const approach = (): void => void clock.jump(Math.max(0, Number(timer?.dueAt) - Date.now() - dice.pick([0, 1])));
    return [this.#sending(awaited ? 24 : 4, post(sending)), [awaited ? 6 : 1, produce], [timer ? 12 : 0, approach]];
  }
}

export async function activeCases({ store }: World): Promise<string[]> {
  const rows = await store.db.query<{ id: string }>(
    `select id from caseline.cases where status = 'active' order by id`,
  );
  return rows.map(({ id }) => id);
}
