import type { Api } from '../support/api.js';

/** A worker that makes Camunda's calls by hand. */
export class Fetcher {
  constructor(
    readonly api: Api,
    readonly workerId = 'one',
  ) {}

  bodyOf(topicName: string, topic = {}, more = {}) {
    return { workerId: this.workerId, maxTasks: 10, topics: [{ topicName, lockDuration: 600_000, ...topic }], ...more };
  }

  fetch(topicName: string, topic = {}, more = {}) {
    return this.api.post('/engine-rest/external-task/fetchAndLock', this.bodyOf(topicName, topic, more));
  }

  /** Waits for one task. */
  async next(topicName: string, topic = {}) {
    const [task] = await this.fetch(topicName, topic, { maxTasks: 1, asyncResponseTimeout: 60_000 });
    return task;
  }

  send({ id }, verb: string, body = {}) {
    return this.api.call('POST', `/engine-rest/external-task/${id}/${verb}`, { workerId: this.workerId, ...body });
  }

  /** The status of the answer and its problem, such as "400 TASK_NOT_STARTED". */
  async verdict(task, verb: string, body = {}) {
    const { status, body: error } = await this.send(task, verb, body);
    return [status, error?.problem].filter(Boolean).join(' ');
  }
}
