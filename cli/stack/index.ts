export { missingPrerequisites } from './prerequisites.js';
export { type ServerName, type Stack, type StackOptions, startStack } from './stack.js';
