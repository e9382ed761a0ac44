export { type ConnectorConfig, type ConnectorOptions, connectorConfig, heartbeatTopic } from './config.js';
export { Connect, type ConnectorState } from './connect.js';
export { ConnectUnreachable } from './rest.js';
