import { open } from 'node:fs/promises';
import Type from 'typebox';
import { Compile } from 'typebox/compile';
import { idPattern } from '../store/ids.js';
import type { Acknowledged } from '../store/verify/verdict.js';
import { UsageError } from './usage-error.js';

const Id = Type.String({ pattern: idPattern.source });

const lines = Compile(
  Type.Union([
    Type.Object({ kind: Type.Literal('start'), caseId: Id }),
    Type.Object({ kind: Type.Enum(['hand-in', 'cancel', 'command']), caseId: Id, commandId: Id }),
    Type.Object({ kind: Type.Enum(['message', 'signal']), id: Id }),
  ]),
);

/** Reads a client's acknowledgements a line at a time. A line that it cannot read is never passed over. */
export async function* readJournal(path: string): AsyncGenerator<Acknowledged> {
  const file = await open(path);
  try {
    let number = 0;
    for await (const text of file.readLines()) {
      number++;
      // This also takes off a byte order mark.
      const trimmed = text.trim();
      if (trimmed === '') continue;
      const line = parsed(trimmed);
      if (lines.Check(line)) yield line;
      else throw new UsageError(`Line ${number} of ${path} is no acknowledgement. ${forms}`);
    }
  } finally {
    await file.close();
  }
}

const forms =
  'Each is a JSON object in UTF-8, with a "kind" and UUIDs in lower case: "start" with "caseId"; "hand-in", "cancel" or "command" with "caseId" and "commandId"; "message" or "signal" with "id".';

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
