import { setTimeout } from 'node:timers/promises';
import { jsonLine } from '../schemas/lines.js';

/** Users' text must not steer the terminal. */
export const printable = (line: string): string => line.replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' ');

export const printableLines = (text: string): string => text.split('\n').map(printable).join('\n');

/** Quoted only if a shell needs that, since some readers of an env file keep the quotes. */
export const shellWord = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

export const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));

export async function printJsonLines(items: AsyncIterable<unknown>): Promise<void> {
  for await (const item of items) console.log(jsonLine(item));
}

/** Pads each column to its widest cell. */
export function aligned(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const padded = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
  return rows.map((row) => padded(row).join('  ').trimEnd());
}

const redrawMs = 500;

/** Reads something until it is over, and prints how it ended. On a terminal, that line shows the progress meanwhile. */
export async function showProgress<State>(
  read: () => Promise<State>,
  isOver: (state: State) => boolean,
  describe: (state: State) => string,
): Promise<State> {
  const { isTTY } = process.stdout;
  const lineOf = (state: State) => describe(state) + (isTTY ? '\x1b[K' : '');
  let state = await read();
  for (; !isOver(state); state = await read()) {
    if (isTTY) process.stdout.write(`${lineOf(state)}\r`);
    await setTimeout(redrawMs);
  }
  console.log(lineOf(state));
  return state;
}
