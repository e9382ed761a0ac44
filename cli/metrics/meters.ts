import { Counter, Histogram, Registry } from 'prom-client';
import { timeOfId } from '../../store/ids.js';
import type { Reader, Source } from '../../streams/feed.js';
import type { Served } from '../../streams/worker/capacity.js';

const buckets = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900];
const outcomes = ['completed', 'failed'] as const;

/** What one process counts of its own work in one namespace. Every label's values come from the project's config. */
export class Meters {
  readonly registry = new Registry();
  readonly #deliveries = new Histogram({
    name: 'caseline_commit_to_consume_seconds',
    help: 'From the writing of a record to the outbox until its consumer takes it.',
    labelNames: ['group', 'lane'],
    buckets,
    registers: [this.registry],
  });
  readonly #handlers = new Histogram({
    name: 'caseline_handler_duration_seconds',
    help: 'How long each call of a task handler took.',
    labelNames: ['task_type', 'outcome'],
    buckets,
    registers: [this.registry],
  });
  readonly #requests = new Counter({
    name: 'caseline_http_requests_total',
    help: 'Answers of the API, by the class of their status.',
    labelNames: ['status'],
    registers: [this.registry],
  });

  constructor(namespace: string) {
    this.registry.setDefaultLabels({ namespace });
    // A series that is born with its first count has no increase.
    for (const status of ['2xx', '4xx', '5xx']) this.#requests.inc({ status }, 0);
  }

  countAnswer(statusCode: number): void {
    this.#requests.inc({ status: `${Math.floor(statusCode / 100)}xx` });
  }

  /** For a source that the outbox fills: each record's header `id` begins with the time at which its row was written. */
  timeDeliveries({ group }: Source, reader: Reader): Reader {
    return {
      waitForDeliveries: (signal, lane) => reader.waitForDeliveries(signal, lane),
      acknowledge: (deliveries) => reader.acknowledge(deliveries),
      notReady: () => reader.notReady(),
      close: () => reader.close(),
      take: (limit, bulkLimit) => {
        const deliveries = reader.take(limit, bulkLimit);
        const now = Date.now();
        for (const { lane, headers } of deliveries) {
          const tookMs = now - timeOfId(headers.id?.toString('latin1', 0, 13) ?? '').getTime();
          if (!Number.isNaN(tookMs)) this.#deliveries.observe({ group, lane }, Math.max(0, tookMs) / 1000);
        }
        return deliveries;
      },
    };
  }

  timeHandler(taskType: string, served: Served): Served {
    for (const outcome of outcomes) this.#handlers.zero({ task_type: taskType, outcome });
    return {
      ...served,
      perform: async (...call) => {
        const began = performance.now();
        const outcome = await served.perform(...call);
        this.#handlers.observe({ task_type: taskType, outcome: outcome.kind }, (performance.now() - began) / 1000);
        return outcome;
      },
    };
  }
}
