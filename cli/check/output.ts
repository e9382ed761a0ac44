import { Console } from 'node:console';
import { jsonLine } from '../../schemas/lines.js';
import { printableLines } from '../terminal.js';

/** Returns a function that prints one result: as a line of JSON, or else as text. */
export function openOutput(isJson: boolean | undefined): (result: object, text: string) => void {
  // What a config or a handler logs must not come between the lines of JSON.
  if (isJson) globalThis.console = new Console(process.stderr);
  return (result, text) => process.stdout.write(`${isJson ? jsonLine(result) : printableLines(text)}\n`);
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
