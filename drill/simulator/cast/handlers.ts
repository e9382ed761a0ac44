import { BpmnError, PermanentFailure, withCallback } from '../../../sdk/index.js';
import type { Callback } from '../../../store/tasks/callback.types.js';
import { servedBy } from '../../../streams/worker/call-handler.js';
import type { Served } from '../../../streams/worker/capacity.js';
import type { EquippedHandler } from '../../../streams/worker/handler.types.js';
import type { Process } from '../process.js';
import type { Move, World } from '../world.js';
import { errorCode, variables } from './data.js';

/** Where the handlers' callbacks write. It has no key, so that a second write shows. */
export const callbackTable = 'create table public.callbacks (call integer not null)';

const timeoutMs = 15 * 60_000;

interface Call {
  number: number;
  process: Process;
  task: Parameters<EquippedHandler>[0];
  /** It is slow to answer, and ignores its signal. */
  isHung: boolean;
  end(outcome: Promise<object>): void;
}

/** The project's handlers. A call ends when, and as, the dice say. Each result logs the number of its call. */
export class Handlers {
  /** The calls that have returned a callback. */
  readonly withCallbacks = new Set<number>();
  readonly #world: World;
  readonly #taskTypes: string[];
  readonly #calls = new Set<Call>();
  #count = 0;

  constructor(world: World, taskTypes: string[]) {
    this.#world = world;
    this.#taskTypes = taskTypes;
  }

  servedBy(process: Process): Map<string, Served> {
    const { dice, tally } = this.#world;
    const handler: EquippedHandler = (task) =>
      new Promise((end) => {
        tally.add('work', 'handler calls');
        const number = ++this.#count;
        this.#world.tell(
          `${process.name} calls "${task.elementId}" of ${task.caseId}: call ${number}, attempt ${task.attempt}`,
        );
        this.#calls.add({ number, process, task, end, isHung: this.#world.weather.strikes('handler hung') });
      });
    const limits = process.store.policy.limits;
    const serve = (): Served => servedBy({ handler, concurrency: dice.oneIn(5) ? 1 : undefined }, timeoutMs, limits);
    return new Map(this.#taskTypes.map((type) => [type, serve()]));
  }

  moves(): Move[] {
    const running = [...this.#calls].filter(({ process }) => process.isRunning);
    return running.map((call) => [this.#hasteOf(call), () => this.#end(call)]);
  }

  /** A stale result does most harm while the next attempt is at work, so of two calls for a task the older is first. */
  #hasteOf(call: Call): number {
    const rivals = [...this.#calls].filter(
      ({ task, process }) => task.key === call.task.key && process.state !== 'dead',
    );
    if (rivals.length > 1) return call === rivals[0] ? 40 : 1;
    return call.isHung ? 1 : 12;
  }

  /** A worker freezes with a call in hand until its lease has run out, and has that call's result long after it wakes. */
  disturb(): void {
    const { dice, weather, clock } = this.#world;
    const call = dice.pick([...this.#calls].filter(({ process }) => process.isRunning));
    if (!call || !weather.strikes('zombie worker')) return;
    call.isHung = true;
    call.process.freeze();
    clock.jump(call.process.store.policy.workerLeaseMs + 1);
  }

  #end(call: Call): void {
    this.#calls.delete(call);
    this.#world.tell(`call ${call.number} ends`);
    call.end(this.#outcomeOf(call));
  }

  async #outcomeOf({ number, task }: Call): Promise<object> {
    const { dice, weather } = this.#world;
    if (weather.strikes('handler failed')) throw new Error('It failed.');
    if (weather.strikes('handler failed for good')) throw new PermanentFailure('It failed for good.');
    task.log(`${number}`);
    if (weather.isStormy && dice.oneIn(10)) throw new BpmnError(errorCode(dice));
    if (dice.oneIn(2)) return variables(this.#world);
    this.withCallbacks.add(number);
    const callback: Callback = async (tx) => {
      await tx.query('insert into public.callbacks values ($1)', [number]);
      if (weather.strikes('callback failed')) await tx.query('select 1 / 0');
    };
    return withCallback(variables(this.#world), callback);
  }
}
