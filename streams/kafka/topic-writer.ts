import { isolateFaults } from '../../store/commits/isolate-faults.js';
import type { KafkaClient } from './client.js';
import { errorTypeOf } from './errors.js';
import { Producer } from './producer.js';

export interface ProducedRecord {
  key: string | null;
  headers: Record<string, string>;
  value: Buffer | null;
}

/** Why a record is not known to be on its topic. It may be there all the same. */
export interface WriteFault {
  kind: 'topic-missing' | 'topic-forbidden' | 'record-refused' | 'unavailable';
  /** In Kafka's words. */
  reason: string;
}

interface Waiting {
  record: ProducedRecord;
  signal: AbortSignal;
  end(fault?: WriteFault): void;
}

const kinds: Record<string, WriteFault['kind']> = {
  UNKNOWN_TOPIC_OR_PARTITION: 'topic-missing',
  TOPIC_AUTHORIZATION_FAILED: 'topic-forbidden',
  INVALID_TOPIC_EXCEPTION: 'topic-forbidden',
  MESSAGE_TOO_LARGE: 'record-refused',
  RECORD_LIST_TOO_LARGE: 'record-refused',
  INVALID_RECORD: 'record-refused',
};

const tooLarge = ['MESSAGE_TOO_LARGE', 'RECORD_LIST_TOO_LARGE'];

/**
 * Writes to one topic, one request at a time: what arrives meanwhile shares the next. Each topic has a producer of its
 * own, because kafkajs asks for the metadata of all a producer's topics at once, and one that is gone fails them all.
 */
export class TopicWriter {
  readonly #producer: Producer;
  readonly #topic: string;
  readonly #queue: Waiting[] = [];
  /** At first half of what a broker takes by default, since a whole request may go to one partition. */
  #requestBytes = 512 * 1024;
  #sending: Promise<void> | undefined;

  constructor(kafka: KafkaClient, topic: string) {
    // Enough to follow a partition to its new leader. A missing topic uses them all, and tasks have retries of their own.
    this.#producer = new Producer(kafka, { retry: { retries: 3 } });
    this.#topic = topic;
  }

  /** Resolves without a fault once all in-sync replicas have the record. The signal stops it until it is sent. */
  write(record: ProducedRecord, signal: AbortSignal): Promise<WriteFault | undefined> {
    return new Promise((end) => {
      this.#queue.push({ record, signal, end });
      this.#sending ??= this.#sendAll();
    });
  }

  close(): Promise<void> {
    return this.#producer.close();
  }

  async #sendAll(): Promise<void> {
    // Not at once: the rest of this turn of the event loop often brings more.
    await new Promise(setImmediate);
    while (this.#queue.length > 0) {
      await isolateFaults(
        this.#takeRequest(),
        (part) => this.#send(part),
        ({ end }, error) => end(faultOf(error)),
      );
    }
    this.#sending = undefined;
  }

  #takeRequest(): Waiting[] {
    let bytes = 0;
    const overflowing = this.#queue.findIndex(({ record }) => {
      bytes += bytesOf(record);
      return bytes > this.#requestBytes;
    });
    return this.#queue.splice(0, overflowing < 0 ? this.#queue.length : Math.max(1, overflowing));
  }

  /** Throws only if one record may be at fault, so that the others are tried without it. */
  async #send(batch: Waiting[]): Promise<void> {
    for (const { signal, end } of batch) if (signal.aborted) end({ kind: 'unavailable', reason: 'it was not sent' });
    const messages = batch.flatMap(({ signal, record }) => (signal.aborted ? [] : [record]));
    if (messages.length === 0) return;
    let fault: WriteFault | undefined;
    try {
      await this.#producer.send([{ topic: this.#topic, messages }]);
    } catch (error) {
      if (tooLarge.includes(errorTypeOf(error) ?? '')) this.#stayBelow(messages);
      fault = faultOf(error as Error);
      if (fault.kind === 'record-refused') throw error;
      await this.close();
    }
    for (const { end } of batch) end(fault);
  }

  /** kafkajs does not say which partition has refused, so the others get their records again. That must stay rare. */
  #stayBelow(refused: ProducedRecord[]): void {
    const bytes = refused.reduce((sum, record) => sum + bytesOf(record), 0);
    this.#requestBytes = Math.min(this.#requestBytes, bytes / 2);
  }
}

const bytesOf = ({ key, headers, value }: ProducedRecord): number =>
  (value?.length ?? 0) + Buffer.byteLength(JSON.stringify([key, headers]));

const faultOf = (error: Error): WriteFault => ({
  kind: kinds[errorTypeOf(error) ?? ''] ?? 'unavailable',
  reason: error.message,
});
