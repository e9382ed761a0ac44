import { type Level, type Logger, pino, stdSerializers } from 'pino';

// An error's other fields can hold a request with its credentials, or a row with its data.
const serializers = {
  err(error: Error) {
    const { type, message, stack } = stdSerializers.err(error);
    return { type, message, stack };
  },
};

/** JSON lines on standard output, for a collector. */
export const serverLog = (level: Level = 'info'): Logger => pino({ level, serializers });

/** Plain lines on standard error, for a person at a terminal. */
export function terminalLog(level: Level = 'warn'): Logger {
  function write(line: string): void {
    const { level: _, msg, err, ...fields } = JSON.parse(line);
    const details = Object.keys(fields).length > 0 ? ` ${JSON.stringify(fields)}` : '';
    console.error(`${msg}${details}${err ? `\n${err.stack}` : ''}`);
  }
  return pino({ level, serializers, base: null, timestamp: false }, { write });
}
