export { BpmnError, PermanentFailure } from '../engine/handler-errors.js';
export type { Json, Variables } from '../engine/json.js';
export type { Callback, ResultTransaction } from '../store/tasks/callback.types.js';
export type { Task, TaskHandler, TaskResult } from '../streams/worker/handler.types.js';
export { withCallback } from './callback.js';
export { type Config, defineConfig, type TaskConfig } from './config.js';
