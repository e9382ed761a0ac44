export { BpmnError, PermanentFailure } from '../engine/handler-errors.js';
export type { Json, Variables } from '../engine/json.js';
export type { Callback, ResultTransaction } from '../store/tasks/callback.types.js';
export type { InboundBinding } from '../streams/inbound/binding.types.js';
export type { UpstreamRecord } from '../streams/inbound/record.types.js';
export type { OutboundBinding, OutboundTask, ReplyBinding } from '../streams/outbound/binding.types.js';
export type { Task, TaskHandler, TaskResult } from '../streams/worker/handler.types.js';
export { withCallback } from './callback.js';
export { type Config, defineConfig, defineInboundBinding, type TaskConfig } from './config.js';
