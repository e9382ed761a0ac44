import type { ServerName } from './server.js';

/** The variables that point a Caseline process at these servers. docker-compose.yml sets the same ones. */
export function settingsFor(addresses: Record<ServerName, string>): Record<string, string> {
  return {
    CASELINE_RELAY: 'debezium',
    CASELINE_DATABASE_URL: addresses.postgres,
    CASELINE_KAFKA_BROKERS: addresses.kafka,
    CASELINE_SCHEMA_REGISTRY_URL: addresses.registry,
    CASELINE_CONNECT_URL: addresses.connect,
  };
}
