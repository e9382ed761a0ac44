export { type ConnectorConfig, type ConnectorOptions, connectorConfig, heartbeatTopic } from './config.js';
export { Connect } from './connect.js';
export { ConnectUnreachable } from './rest.js';
export { restartIfFailed } from './restart.js';
export type { ConnectorState } from './status.js';
