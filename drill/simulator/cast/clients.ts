import { isDeepStrictEqual } from 'node:util';
import { GroupCommit } from '../../../store/commits/group-commit.js';
import { DatabaseUnavailable } from '../../../store/database/errors.js';
import { idFrom } from '../../../store/ids.js';
import { type Answer, answerRequests, type Request } from '../../../store/requests.js';
import type { Acknowledged } from '../../../store/verify/verdict.js';
import type { Cluster } from '../cluster.js';
import type { Process } from '../process.js';
import type { Move, World } from '../world.js';

/** A request, and what its sender writes in the journal when it succeeds. */
export interface Errand<Reply = unknown> {
  name: string;
  request: Request<Reply>;
  receipt?(reply: Reply): Acknowledged;
}

interface Sending {
  errand: Errand;
  /** Shared by the copies of one request. */
  key: { id: string; requestDigest: string; reply?: unknown };
  at?: Process;
}

/** The API's callers. Each sends its request again, under the same idempotency key, until it has an answer. */
export class Clients {
  readonly journal: Acknowledged[] = [];
  readonly #world: World;
  readonly #cluster: Cluster;
  readonly #unanswered = new Set<Sending>();
  readonly #desks = new Map<string, GroupCommit<Request, Answer>>();
  #count = 0;

  constructor(world: World, cluster: Cluster) {
    this.#world = world;
    this.#cluster = cluster;
  }

  send(errand: Errand): void {
    const key = { id: idFrom('request', ++this.#count), requestDigest: errand.name };
    this.#world.tell(`request ${this.#count}: ${errand.name} ${errand.request.caseId ?? ''}`);
    this.#unanswered.add({ errand, key });
    if (this.#world.weather.strikes('request sent twice')) this.#unanswered.add({ errand, key });
  }

  moves(): Move[] {
    const { apis } = this.#cluster;
    const unsent = [...this.#unanswered].filter(({ at }) => at === undefined || at.state === 'dead');
    if (apis.length === 0) return [];
    return unsent.map((sending) => [30, () => void this.#hand(sending, this.#world.dice.pick(apis))]);
  }

  async #hand(sending: Sending, api: Process): Promise<void> {
    const { errand, key } = sending;
    sending.at = api;
    try {
      const idempotency = { id: key.id, requestDigest: key.requestDigest };
      const answer = await this.#deskFor(api, errand.request).add({ ...errand.request, idempotency });
      if (api.state !== 'dead' && this.#unanswered.delete(sending)) this.#take(sending, answer);
    } catch (error) {
      if (error instanceof DatabaseUnavailable) sending.at = undefined;
      else this.#world.findings.push(`The request "${errand.name}" failed: ${(error as Error).stack}`);
    }
  }

  /** The same queues as the API has. */
  #deskFor({ name, store }: Process, { caseId, apart }: Request): GroupCommit<Request, Answer> {
    const queue = `${name} ${caseId ? 'onCases' : apart}`;
    const desk = this.#desks.get(queue) ?? new GroupCommit((requests: Request[]) => answerRequests(store, requests));
    this.#desks.set(queue, desk);
    return desk;
  }

  #take({ errand, key }: Sending, answer: Answer): void {
    const { tally, findings } = this.#world;
    this.#world.tell(`"${errand.name}" is ${'refusal' in answer ? `refused: ${answer.refusal.code}` : 'acknowledged'}`);
    if ('refusal' in answer) {
      tally.add('refusals', answer.refusal.code);
      return;
    }
    const reply: unknown = JSON.parse(JSON.stringify(answer.reply));
    if (key.reply === undefined) {
      key.reply = reply;
      tally.add('requests', errand.name);
      if (errand.receipt) this.journal.push(errand.receipt(reply));
    } else if (!isDeepStrictEqual(key.reply, reply))
      findings.push(`Two copies of "${errand.name}" got different replies.`);
  }
}
