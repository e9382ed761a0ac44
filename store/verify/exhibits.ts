import type { Token, TokenId } from '../../engine/index.js';
import type { CaseRow } from '../cases/case-rows.js';
import type { HistoryStep } from '../cases/history.js';
import { type IncidentRow, openIncidentsOf } from '../cases/incidents.js';
import type { Database, Queries } from '../database/database.js';
import { type ParkedRow, parkedOf } from '../lock/parked-rows.js';
import type { Fate } from '../messages/message-rows.js';
import type { TaskRow } from '../tasks/task-rows.js';

type TaskFacts = 'id' | 'tokenId' | 'elementId' | 'status' | 'attempt' | 'spec';
type TaskTimes = 'lockedAt' | 'wakeAt' | 'startedAt' | 'startedAfter' | 'endedAt';

/** A row's `revision` changes whenever the row is written. */
export type ShownTask = Pick<TaskRow, TaskFacts | TaskTimes> & { revision: string };

interface ShownMessage extends Pick<Fate, 'id' | 'status'> {
  reason: string | null;
  receivedAt: Date;
  revision: string;
}

/** All that the checks need of one case, as it was at one moment. The dossier is never read. */
export interface Exhibit extends Pick<CaseRow, 'id' | 'type' | 'status' | 'sequence' | 'pausedBy'> {
  now: Date;
  isArchived: boolean;
  isErased: boolean;
  tokens: Token[];
  entries: { sequence: number; at: Date; steps: HistoryStep[]; commands: string[] | null; messages: string[] | null }[];
  /** Those that have ended too. */
  tasks: ShownTask[];
  incidents: IncidentRow[];
  parked: ParkedRow[];
  timers: { tokenId: TokenId; dueAt: Date }[];
  /** `passedOver` is a buffered message that this subscription should have been given. */
  subscriptions: { tokenId: TokenId; passedOver: string | null }[];
  messages: ShownMessage[];
}

const [casesPerPage, entriesPerPage] = [500, 5000];

/** The ids of all cases, in pages of a bounded weight. It ends however fast cases are started. */
export async function* pagesOfCases(db: Queries): AsyncGenerator<string[]> {
  const [youngest] = await db.query<{ id: string }>('select id from caseline.cases order by id desc limit 1');
  for (let after: string | undefined; ; ) {
    const rows = await db.query<{ id: string }>(
      `select id from (
         select id, sum(sequence) over (order by id) - sequence as entries_before from (
           select id, sequence from caseline.cases where id <= $1 and ($2::uuid is null or id > $2)
           order by id limit ${casesPerPage}) as page
       ) as weighed where entries_before < ${entriesPerPage} order by id`,
      [youngest?.id, after],
    );
    if (rows.length === 0) return;
    yield rows.map(({ id }) => id);
    after = rows.at(-1)?.id;
  }
}

/** Reads one short snapshot, and takes no lock. */
export async function readExhibits(db: Database, ids: string[]): Promise<Exhibit[]> {
  const [cases, entries, tasks, timers, subscriptions, messages, incidents, parked] = await db.snapshot((snapshot) => {
    // Case by case through the index, whatever the planner's statistics say.
    const read = <Part extends keyof Exhibit>(columns: string, table: string, rest = 'offset 0') =>
      snapshot.query<(Exhibit[Part] extends (infer Row)[] ? Row : never) & { caseId: string }>(
        `select wanted.id as "caseId", found.* from unnest($1::uuid[]) as wanted (id),
         lateral (select ${columns} from caseline.${table} where case_id = wanted.id ${rest}) as found`,
        [ids],
      );
    return [
      snapshot.query<Exhibit>(
        `select id, type, status, sequence, paused_by as "pausedBy", process -> 'tokens' as tokens, now(),
                archived_at is not null as "isArchived", erased_at is not null as "isErased"
         from caseline.cases where id = any($1::uuid[]) order by id`,
        [ids],
      ),
      read<'entries'>(
        `sequence, at, ${stepsThatMatter} as steps, commands::text[], messages::text[]`,
        'history',
        'order by sequence',
      ),
      read<'tasks'>(taskColumns, 'tasks'),
      read<'timers'>('token_id as "tokenId", due_at as "dueAt"', 'timers'),
      read<'subscriptions'>(`token_id as "tokenId", ${passedOver} as "passedOver"`, 'subscriptions'),
      read<'messages'>('id, status, reason, received_at as "receivedAt", xmin::text as revision', 'messages'),
      openIncidentsOf(snapshot, ids),
      parkedOf(snapshot, ids),
    ];
  });
  const empty = () => ({
    entries: [],
    tasks: [],
    timers: [],
    subscriptions: [],
    messages: [],
    incidents: [],
    parked: [],
  });
  const exhibits = new Map<string, Exhibit>(cases.map((row) => [row.id, { ...row, ...empty() }]));
  for (const row of entries) exhibits.get(row.caseId)?.entries.push(row);
  for (const row of tasks) exhibits.get(row.caseId)?.tasks.push(row);
  for (const row of timers) exhibits.get(row.caseId)?.timers.push(row);
  for (const row of subscriptions) exhibits.get(row.caseId)?.subscriptions.push(row);
  for (const row of messages) exhibits.get(row.caseId)?.messages.push(row);
  for (const row of incidents) exhibits.get(row.caseId)?.incidents.push(row);
  for (const row of parked) exhibits.get(row.command.caseId)?.parked.push(row);
  return [...exhibits.values()];
}

const stepsThatMatter = `jsonb_path_query_array(steps, '$[*] ? (exists(@.evidence) || @.type like_regex "^(Task|Case)")')`;

const taskColumns = `
  id, token_id as "tokenId", element_id as "elementId", status, attempt, spec, locked_at as "lockedAt",
  wake_at as "wakeAt", started_at as "startedAt", started_after as "startedAfter", ended_at as "endedAt",
  xmin::text as revision`;

const passedOver = `(
  select id from caseline.messages
  where address = subscriptions.address and status = 'buffered' and expires_at > now() order by position limit 1)`;

/** Each step with its entry's number and time. */
export const stepsOf = ({ entries }: Exhibit): (HistoryStep & { sequence: number; at: number })[] =>
  entries.flatMap(({ sequence, at, steps }) => steps.map((step) => ({ ...step, sequence, at: at.getTime() })));

export const liveTasksIn = ({ tasks }: Exhibit): ShownTask[] => tasks.filter(({ endedAt }) => !endedAt);

/** The commands that the case keeps for later: parked, or in an incident. */
export const keptActionsIn = ({ parked, incidents }: Exhibit): ParkedRow['command']['action'][] =>
  [...parked, ...incidents].flatMap(({ command }) => command?.action ?? []);
