import { createRequire } from 'node:module';

interface RequestQueue {
  pending: unknown[];
  throttledUntil: number;
  scheduleCheckPendingRequests(): void;
}

/** kafkajs 2.2.4 re-arms a 1 ms timer for ever on each connection that it has used, which keeps an idle process busy. */
export function quietIdleConnections(): void {
  const requestQueue: RequestQueue = createRequire(import.meta.url)('kafkajs/src/network/requestQueue').prototype;
  const scheduleCheck = requestQueue.scheduleCheckPendingRequests;
  requestQueue.scheduleCheckPendingRequests = function (this: RequestQueue): void {
    if (this.pending.length > 0 || this.throttledUntil > Date.now()) scheduleCheck.call(this);
  };
}
