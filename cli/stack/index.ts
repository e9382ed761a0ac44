export { missingPrerequisites } from './prerequisites.js';
export type { ServerName } from './server.js';
export { type Stack, type StackOptions, startStack } from './stack.js';
