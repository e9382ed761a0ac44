import { Option } from 'commander';
import { storableText } from '../../engine/storable.js';
import type {
  ApiKey,
  Batch,
  BatchItem,
  DeadLetter,
  DeadLetterCount,
  Incident,
  Pause,
  Task,
} from '../../sdk/client/index.js';
import { aligned, printable, printJsonLines } from '../terminal.js';

/** The fields that a list shows. Free text comes last, where its length shifts nothing. */
type Columns<Item> = (keyof Item & string)[];

export const columns = {
  incidents: ['id', 'caseId', 'elementId', 'code', 'message'] satisfies Columns<Incident>,
  tasks: ['id', 'caseId', 'elementId', 'kind', 'status', 'holder'] satisfies Columns<Task>,
  pauses: ['scope', 'name', 'pausedBy', 'pausedAt'] satisfies Columns<Pause>,
  batches: ['id', 'action', 'status', 'total', 'createdBy', 'createdAt'] satisfies Columns<Batch>,
  batchItems: ['id', 'caseId', 'status', 'code', 'detail'] satisfies Columns<BatchItem>,
  keys: ['id', 'user', 'roles', 'groups', 'expiresAt', 'revokedAt'] satisfies Columns<ApiKey>,
  deadLetters: ['id', 'topic', 'code', 'cause'] satisfies Columns<DeadLetter>,
  deadLetterCounts: ['group', 'topic', 'code', 'count'] satisfies Columns<DeadLetterCount>,
};

export const jsonOption = new Option('--json', 'print all fields, one JSON line for each');

/** What a list's command is given: `--json`, and its filters. */
export type ListOptions = Record<string, string> & { json?: true };

const rowsAtOnce = 1000;
const longestCell = 200;

/** A long list comes as several tables, so that it begins at once and is never held whole. */
export async function printList<Item>(
  items: AsyncIterable<Item>,
  shown: Columns<NoInfer<Item>>,
  isJson?: boolean,
): Promise<void> {
  if (isJson) return printJsonLines(items);
  const headings = shown.map((name) => name.replace(/[A-Z]/g, ' $&').toUpperCase());
  const rows: string[][] = [];
  const flush = () => console.log(aligned([headings, ...rows.splice(0)]).join('\n'));
  for await (const item of items) {
    if (rows.length === rowsAtOnce) flush();
    rows.push(shown.map((name) => cellOf(item[name])));
  }
  if (rows.length > 0) flush();
  else console.error('There are none.');
}

const cellOf = (value: unknown): string => storableText(printable(`${value ?? ''}`) || '-', longestCell);
