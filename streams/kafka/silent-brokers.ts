// A broker that is frozen, or cut off, refuses nothing: requests to it time out. kafkajs takes that for a slow answer,
// and asks the same broker again. It looks for another only after a connection has failed.
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';

interface Connection {
  host: string;
  port: number;
  socket?: Socket;
  send(request: unknown): Promise<unknown>;
}

const shunForMs = 30_000;
const shunnedUntil = new Map<string, number>();

/** Those to begin with. Otherwise every new client would wait out a request on the same silent broker. */
export function withoutSilent(brokers: string[]): string[] {
  const others = brokers.filter((broker) => (shunnedUntil.get(broker) ?? 0) <= performance.now());
  return others.length > 0 ? others : brokers;
}

/** Makes a request that times out fail its connection. */
export function giveUpOnSilentBrokers(): void {
  const require = createRequire(import.meta.url);
  const { KafkaJSConnectionError, KafkaJSRequestTimeoutError } = require('kafkajs/src/errors');
  const connection: Connection = require('kafkajs/src/network/connection').prototype;
  const { send } = connection;
  connection.send = function (this: Connection, request) {
    return send.call(this, request).catch((error: Error) => {
      if (!(error instanceof KafkaJSRequestTimeoutError)) throw error;
      const broker = `${this.host}:${this.port}`;
      shunnedUntil.set(broker, performance.now() + shunForMs);
      // This also fails the requests behind it, which a broker answers only in order.
      this.socket?.destroy(error);
      throw new KafkaJSConnectionError(`Broker ${broker} does not answer.`, { broker });
    });
  };
}
