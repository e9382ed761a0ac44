import { type ParserOptions, protocol } from '@electric-sql/pglite';

// PGlite's own reader of PostgreSQL's wire format would take a fifth of a seed's time.

export interface Column {
  name: string;
  parse(text: string): unknown;
}

export interface Answer {
  /** Each row's message, less its header. */
  rows: Buffer[];
  command?: string;
}

/** Throws the error, if there is one among the messages. */
export function readAnswer(bytes: Uint8Array): Answer {
  const messages = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const answer: Answer = { rows: [] };
  for (let at = 0, end = 0; at < messages.length; at = end) {
    end = at + 1 + messages.readInt32BE(at + 1);
    const kind = messages.toString('latin1', at, at + 1);
    if (kind === 'D') answer.rows.push(messages.subarray(at + 5, end));
    else if (kind === 'C') answer.command = messages.toString('latin1', at + 5, end - 1);
    else if (kind === 'E') throw messagesIn(bytes).find(({ name }) => name === 'error');
  }
  return answer;
}

export function rowOf(message: Buffer, columns: Column[]): Record<string, unknown> {
  const row: Record<string, unknown> = {};
  let at = 2;
  for (const { name, parse } of columns) {
    const length = message.readInt32BE(at);
    row[name] = length < 0 ? null : parse(message.toString('utf8', at + 4, at + 4 + length));
    at += 4 + Math.max(0, length);
  }
  return row;
}

/** What PostgreSQL says of a prepared statement. */
export function readDescription(
  bytes: Uint8Array,
  parsers: ParserOptions,
): { parameterTypes: number[]; columns: Column[] } {
  readAnswer(bytes);
  const messages = messagesIn(bytes);
  const { dataTypeIDs = [] } = messages.find(({ name }) => name === 'parameterDescription') ?? {};
  const { fields = [] } = messages.find(({ name }) => name === 'rowDescription') ?? {};
  return {
    parameterTypes: dataTypeIDs,
    columns: fields.map(({ name, dataTypeID }) => ({ name, parse: parsers[dataTypeID] ?? String })),
  };
}

interface Message {
  name: string;
  dataTypeIDs?: number[];
  fields?: { name: string; dataTypeID: number }[];
}

function messagesIn(bytes: Uint8Array): Message[] {
  const messages: Message[] = [];
  new protocol.Parser().parse(bytes, (message) => messages.push(message));
  return messages;
}
