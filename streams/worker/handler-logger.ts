import type { Logger } from 'pino';
import type { TaskLogger } from './handler.types.js';

/** Cheaper than a child logger, which most handlers would never use. What a handler adds cannot overwrite the fields. */
export function handlerLogger(log: Logger, fields: () => object): TaskLogger {
  const at =
    (level: keyof TaskLogger) =>
    (message: string, details?: unknown): void =>
      log[level]({ ...fields(), ...(details instanceof Error ? { err: details } : { details }) }, String(message));
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}
