import { setTimeout } from 'node:timers/promises';
import type { Acknowledged } from '../../store/verify/verdict.js';
import type { TopicWriter } from '../../streams/kafka/topic-writer.js';
import type { Client } from './client.js';
import type { CaseType } from './models.js';

interface Started {
  id: string;
}

/** The people and systems that use Caseline. They note all that it acknowledges, and give each case a key of its own. */
export class Users {
  readonly journal: Acknowledged[] = [];
  /** The business keys of the cases whose start was acknowledged, by the API or by Kafka. */
  readonly keys: string[] = [];
  readonly #client: Client;
  readonly #inbound: TopicWriter;
  readonly #signal: AbortSignal;
  readonly #unanswered = new Set<Promise<unknown>>();

  constructor(client: Client, inbound: TopicWriter, signal: AbortSignal) {
    this.#client = client;
    this.#inbound = inbound;
    this.#signal = signal;
  }

  /** Does all that the case with this number needs from outside. Of 100 cases, 80 are plain. */
  async seeThrough(number: number): Promise<void> {
    const key = `case-${number}`;
    // A step that shares no factor with 100 spreads each sort over the hundred.
    const lot = (number * 37) % 100;
    if (lot < 80) await this.start('plain', key);
    else if (lot < 86) await this.start('ledger', key);
    else if (lot < 89) await this.start('flaky', key);
    else if (lot < 93) await this.#review(key);
    else if (lot < 96) await this.#payOverHttp(key);
    else await this.#payOverKafka(key);
  }

  async start(type: CaseType, businessKey: string): Promise<Started> {
    const started = await this.#post<Started>('/v1/cases', { type, businessKey, dossier: { count: 0 } });
    this.journal.push({ kind: 'start', caseId: started.id });
    this.keys.push(businessKey);
    return started;
  }

  async startOverKafka(type: CaseType, key: string): Promise<void> {
    await this.#awaited(this.#produce(key, { kind: 'start', name: type }));
    this.keys.push(key);
  }

  /** Resolves when every request that is under way now has been acknowledged. */
  async answered(): Promise<void> {
    await Promise.all(this.#unanswered);
  }

  async #review(key: string): Promise<void> {
    const { id: caseId } = await this.start('review', key);
    const { tasks } = await this.#client.call<{ tasks: { id: string }[] }>('GET', `/v1/cases/${caseId}`);
    const task = `/v1/tasks/${tasks[0]?.id}`;
    await this.#post(`${task}/start`, {});
    const { commandId } = await this.#post<{ commandId: string }>(`${task}/complete`, { dossier: { count: 1 } });
    this.journal.push({ kind: 'hand-in', caseId, commandId });
  }

  /** The message races the task before its catch event. */
  async #payOverHttp(key: string): Promise<void> {
    await this.start('invoice', key);
    const { messageId } = await this.#post<{ messageId: string }>('/v1/messages', {
      name: 'paid',
      correlationKey: key,
    });
    this.journal.push({ kind: 'message', id: messageId });
  }

  async #payOverKafka(key: string): Promise<void> {
    await this.startOverKafka('invoice', key);
    await this.#awaited(this.#produce(key, { name: 'paid' }));
  }

  #post<Answer>(path: string, body: object): Promise<Answer> {
    return this.#awaited(this.#client.call<Answer>('POST', path, body));
  }

  async #produce(key: string, fields: object): Promise<void> {
    const value = Buffer.from(JSON.stringify({ ...fields, id: key, correlationKey: key }));
    while (await this.#inbound.write({ key, headers: {}, value }, this.#signal)) {
      await setTimeout(200, undefined, { signal: this.#signal });
    }
  }

  #awaited<Answer>(request: Promise<Answer>): Promise<Answer> {
    this.#unanswered.add(request);
    return request.finally(() => this.#unanswered.delete(request));
  }
}
