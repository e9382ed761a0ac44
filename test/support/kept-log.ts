import { serverLog } from '../../cli/log.js';

/** The server's own log, kept for the test to read. */
export function keptLog(level = 'debug') {
  const lines: string[] = [];
  return { lines, log: serverLog(level, { write: (line) => void lines.push(line) }) };
}
