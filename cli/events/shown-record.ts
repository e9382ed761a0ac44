import type { Codec, Decoded } from '../../schemas/codec.js';
import { contracts } from '../../schemas/contracts.js';
import { jsonLine } from '../../schemas/lines.js';
import type { CaseEventRecord } from '../../schemas/records.generated.js';
import type { TopicRecord } from '../../streams/kafka/topic-reader.js';
import { printable } from '../terminal.js';

/** A record as `tail --json` prints it. */
export interface ShownRecord {
  partition: number;
  offset: string;
  timestamp: number;
  key: string | null;
  value?: unknown;
  /** In place of the value: why it cannot be decoded, and how it begins. */
  fault?: string;
  excerpt?: string;
}

const excerptBytes = 200;

/** Decodes with the writer's schema, so it shows fields that this release does not know. */
export async function shownRecordOf(codec: Codec, record: TopicRecord): Promise<ShownRecord> {
  const { partition, offset, timestamp, key, value, unreadable } = record;
  const origin = { partition, offset, timestamp: Number(timestamp), key: key?.toString() ?? null };
  const decoded = unreadable ? { fault: unreadable } : ifPrintable(await codec.decodeAsJson(value));
  if ('record' in decoded) return { ...origin, value: decoded.record };
  return { ...origin, fault: decoded.fault, excerpt: value?.subarray(0, excerptBytes).toString() };
}

/** What is nested too deeply can be parsed, but not printed. */
function ifPrintable(decoded: Decoded<unknown>): Decoded<unknown> {
  try {
    JSON.stringify(decoded);
    return decoded;
  } catch {
    return { fault: 'The value is nested too deeply to be printed.' };
  }
}

export function isOfCase({ key, value }: ShownRecord, caseId: string): boolean {
  const named = value as { caseId?: unknown; caseIds?: unknown } | null | undefined;
  return [key, named?.caseId, named?.caseIds].flat().includes(caseId);
}

export function describeRecord({ partition, offset, timestamp, key, value, fault, excerpt }: ShownRecord): string {
  const origin = `${new Date(timestamp).toJSON()} ${partition}:${offset} ${key ?? '-'}`;
  if (fault) return printable(`${origin} UNDECODABLE ${fault} It begins ${jsonLine(excerpt)}`);
  const [summary, ...details] = isCaseEvent(value) ? linesOf(value) : [jsonLine(value)];
  return [`${origin} ${summary}`, ...details].map(printable).join('\n');
}

const isCaseEvent = (value: unknown): value is CaseEventRecord => contracts['case-event'].type.isValid(value);

function linesOf({ caseType, modelVersion, sequence, status, republished, steps }: CaseEventRecord): string[] {
  return [
    `#${sequence} ${caseType} v${modelVersion} ${status}${republished ? ' (republished)' : ''}`,
    ...steps.map(({ type, elementId, actor, assignee, code, workedMs }) => {
      const parts = [
        elementId,
        `by ${actor}`,
        assignee && `for ${assignee}`,
        code,
        workedMs && `worked ${workedMs} ms`,
      ];
      return `  ${type.padEnd(17)} ${parts.filter(Boolean).join(' ')}`;
    }),
  ];
}
