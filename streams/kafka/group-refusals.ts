import { createRequire } from 'node:module';

type Question = (broker: unknown) => Promise<unknown>;

interface BrokerPool {
  withBroker(ask: Question): Promise<unknown>;
}

/** kafkajs asks each broker for a group's coordinator and drops their errors. A missing ACL would look like an outage. */
export function revealGroupRefusals(): void {
  const pool: BrokerPool = createRequire(import.meta.url)('kafkajs/src/cluster/brokerPool').prototype;
  const { withBroker } = pool;
  pool.withBroker = async function (this: BrokerPool, ask: Question): Promise<unknown> {
    let refusal: Error | undefined;
    const answer = await withBroker.call(this, (broker) =>
      ask(broker).catch((error: Error & { type?: string }) => {
        if (error.type === 'GROUP_AUTHORIZATION_FAILED') refusal = error;
        throw error;
      }),
    );
    if (!answer && refusal) throw refusal;
    return answer;
  };
}
