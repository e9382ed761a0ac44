import { Console } from 'node:console';
import { printable } from '../reports.js';

/** Returns a function that prints one result: as a line of JSON, or else as text. */
export function openOutput(isJson: boolean | undefined): (result: object, text: string) => void {
  // What a config or a handler logs must not come between the lines of JSON.
  if (isJson) globalThis.console = new Console(process.stderr);
  return (result, text) => process.stdout.write(`${isJson ? inertJson(result) : printableLines(text)}\n`);
}

export const printableLines = (text: string): string => text.split('\n').map(printable).join('\n');

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** JSON.stringify escapes only some of the characters that steer a terminal or end a line. */
const inertJson = (value: object): string =>
  JSON.stringify(value).replace(
    /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
