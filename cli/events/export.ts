import { once } from 'node:events';
import { open, rename, rm } from 'node:fs/promises';
import { api } from '../client.js';
import { withLifetime } from '../lifetime.js';
import { UsageError } from '../usage-error.js';

type Write = (lines: Uint8Array) => Promise<unknown>;

/** Its quote is never closed, so that it is neither CSV nor JSON. */
const brokenOffMark = '"INCOMPLETE: the export broke off here.\n';

export function exportLog({ output, ...filter }: { output?: string } & Record<string, string>): Promise<void> {
  const query = { format: output?.endsWith('.jsonl') ? 'jsonl' : 'csv', ...filter } as const;
  return withLifetime(async ({ signal }) => {
    const body = await api().exportEventLog(query, { signal });
    const copy = async (write: Write): Promise<void> => {
      for await (const lines of wholeLines(body)) await write(lines);
    };
    await (output === undefined ? toStandardOutput(copy) : toFile(output, copy));
  });
}

async function* wholeLines(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let rest: Uint8Array = new Uint8Array();
  try {
    for await (const chunk of body) {
      const text = Buffer.concat([rest, chunk]);
      const end = text.lastIndexOf('\n') + 1;
      rest = text.subarray(end);
      yield text.subarray(0, end);
    }
  } catch (error) {
    throw new UsageError(`The export broke off (${(error as Error).message}), and is not complete. Run it again.`);
  }
}

async function toStandardOutput(copy: (write: Write) => Promise<void>): Promise<void> {
  await copy(async (lines) => process.stdout.write(lines) || once(process.stdout, 'drain')).catch((error) => {
    process.stdout.write(brokenOffMark);
    throw error;
  });
}

async function toFile(path: string, copy: (write: Write) => Promise<void>): Promise<void> {
  const partial = `${path}.${process.pid}.partial`;
  const file = await open(partial, 'wx').catch((error: NodeJS.ErrnoException) => {
    throw new UsageError(`Cannot write beside ${path} (${error.code}). Choose another --output.`);
  });
  try {
    await copy((lines) => file.appendFile(lines));
    await file.sync();
    await rename(partial, path);
  } finally {
    await file.close();
    await rm(partial, { force: true });
  }
}
