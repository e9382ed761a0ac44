import { type DestinationStream, destination, type Level, type Logger, pino, stdSerializers } from 'pino';
import { Secrets } from '../sdk/services/secrets.js';

/** What is added to these is masked in every log of this process. */
export const keptOutOfLog = new Secrets();

/** For a process that runs handlers: what they and their libraries print ends up in the same log as our own lines. */
export function maskOutput(): void {
  for (const stream of [process.stdout, process.stderr]) {
    const write = stream.write.bind(stream) as (chunk: string | Uint8Array, ...rest: unknown[]) => boolean;
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
      const text = typeof chunk === 'string' ? chunk : Buffer.from(chunk).toString();
      return write(keptOutOfLog.areIn(text) ? keptOutOfLog.mask(text) : chunk, ...rest);
    };
  }
  // Node would print it past the streams.
  process.on('uncaughtException', (error) => {
    console.error(error);
    process.exit(1);
  });
}

const hooks = { streamWrite: (line: string): string => keptOutOfLog.mask(line) };

// An error's other fields can hold a request with its credentials, or a row with its data.
const serializers = {
  err(error: Error) {
    const { type, message, stack } = stdSerializers.err(error);
    return { type, message, stack };
  },
};

/** JSON lines on standard output, for a collector. */
export const serverLog = (level: Level = 'info', output: DestinationStream = destination(1)): Logger =>
  pino({ level, serializers, hooks }, output);

/** Plain lines on standard error, for a person at a terminal. */
export function terminalLog(level: Level = 'warn'): Logger {
  function write(line: string): void {
    const { level: _, msg, err, ...fields } = JSON.parse(line);
    const details = Object.keys(fields).length > 0 ? ` ${JSON.stringify(fields)}` : '';
    // No log holds an incident's cause, which may quote a dossier, so say where that is.
    const pointer = fields.incidentId && '  Its cause and its fix are in the console, under Maintenance.';
    console.error([`${msg}${details}`, err?.stack ?? pointer].filter(Boolean).join('\n'));
  }
  return pino({ level, serializers, hooks, base: null, timestamp: false }, { write });
}
