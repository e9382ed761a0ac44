import type { Variables } from '../../engine/index.js';
import type { Lane } from '../../schemas/records.generated.js';
import { externalPool } from '../../schemas/topics.js';
import { prepared, type Queries } from '../database/database.js';
import type { Sight } from '../rights/sight.js';
import { awaitsFetch } from '../tasks/conditions.js';
import { type AutomaticTask, isAutomatic, type TaskRow } from '../tasks/task-rows.js';

/** The tasks of one type that a worker would take. The process is the task's own, which may be a called one. */
export interface TopicFilter {
  taskType: string;
  businessKey?: string;
  processIds?: string[];
  /** Each as `<process id>:<version>`. */
  definitionIds?: string[];
  /** A pattern for SQL's `like`. */
  versionTag?: string;
  /** Any one of these fields of the dossier must have its value. */
  fields?: Variables;
}

export interface Search {
  topics: TopicFilter[];
  sight: Sight;
  byPriority: boolean;
  newestFirst: boolean;
}

export interface Demand {
  search: Search;
  maxTasks: number;
}

/** A task that could be fetched a moment ago. */
export interface Offer {
  caseId: string;
  taskId: string;
  taskType: string;
  /** Which of the search's topics it was found for. */
  topic: number;
  lane: Lane;
  priority: number;
}

/** An inline task needs a worker that runs the engine. */
export const isForFetching = (task: TaskRow): task is AutomaticTask => isAutomatic(task) && !task.spec.inline;

export const isFetchable = (task: TaskRow): task is AutomaticTask & { status: 'unserved' | 'open' } =>
  isForFetching(task) && (task.status === 'unserved' || (task.status === 'open' && task.spec.pool === externalPool));

/** What one transaction should claim. */
const mostOffers = 500;
const bulkShare = 10;

/**
 * Finds tasks for these demands, and promises none twice. Workers that ask alike cost no more than one of them.
 * `passedOver` counts, by type, the tasks that went before a waiting bulk task.
 */
export async function findOffers(
  db: Queries,
  demands: Demand[],
  except: string[],
  passedOver = new Map<string, number>(),
): Promise<{ offers: Offer[]; isContested: boolean }[]> {
  const queues = new Map<string, Queue>();
  const queueOfEach = demands.map(({ search, maxTasks }) => {
    const queue = queues.get(keyOf(search)) ?? { search, wanted: 0, found: 0, normal: [], bulk: [] };
    queues.set(keyOf(search), queue);
    queue.wanted = Math.min(queue.wanted + maxTasks, mostOffers);
    return queue;
  });
  for (const order of new Set([...queues.values()].map(({ search }) => orderOf(search)))) {
    const ordered = [...queues.values()].filter(({ search }) => orderOf(search) === order);
    await fill(db, ordered, order, except);
  }

  const promised = new Set<string>();
  return demands.map(({ maxTasks }, index) => {
    const queue = queueOfEach[index] as Queue;
    const offers: Offer[] = [];
    while (offers.length < maxTasks && promised.size < mostOffers) {
      const offer = takeFrom(queue, passedOver);
      if (!offer) break;
      if (!promised.has(offer.taskId)) offers.push(offer);
      promised.add(offer.taskId);
    }
    return { offers, isContested: queue.found > 0 };
  });
}

type Queue = { search: Search; wanted: number; found: number } & Record<Lane, Offer[]>;

/** A long poll brings the same search many times a second. */
const keys = new WeakMap<Search, string>();

function keyOf(search: Search): string {
  if (!keys.has(search)) keys.set(search, JSON.stringify(search));
  return keys.get(search) as string;
}

const orderOf = ({ byPriority, newestFirst }: Search): string =>
  `${byPriority ? 'priority desc, ' : ''}id${newestFirst ? ' desc' : ''}`;

/** Normal work goes first, and bulk keeps a share so that it ends. */
function takeFrom({ normal, bulk }: Queue, passedOver: Map<string, number>): Offer | undefined {
  if (!normal[0] || !bulk[0]) return normal.shift() ?? bulk.shift();
  const turn = ((passedOver.get(bulk[0].taskType) ?? 0) + 1) % bulkShare;
  passedOver.set(bulk[0].taskType, turn);
  return (turn === 0 ? bulk : normal).shift();
}

async function fill(db: Queries, queues: Queue[], order: string, except: string[]): Promise<void> {
  const wishes = queues.flatMap(({ search: { topics, sight }, wanted }, queue) =>
    topics.map((filter, topic) => ({ ...filter, queue, topic, wanted, only: sight.of === 'only', types: sight.types })),
  );
  const found = await db.query<Offer & { queue: number }>(
    prepared(`select queue, topic, "taskType", lanes.lane, id as "taskId", case_id as "caseId", priority::float8
     from jsonb_to_recordset($1::jsonb) as wish (
            queue int, topic int, wanted int, "only" boolean, types jsonb, "taskType" text, "businessKey" text,
            "processIds" jsonb, "definitionIds" jsonb, "versionTag" text, fields jsonb),
          (values ('normal'), ('bulk')) as lanes (lane),
          lateral (
            select id, case_id, coalesce((spec ->> 'priority')::bigint, 0) as priority from caseline.tasks
            where (status = 'unserved' or ${awaitsFetch})
              and spec ->> 'taskType' = "taskType" and tasks.lane = lanes.lane
              and not spec ? 'inline' and id <> all($2::uuid[])
              -- Not a join, for which the planner would read all that wait and sort them.
              and (select ${fitsWish} from caseline.cases, ${processOfTask} where cases.id = case_id)
            order by ${order} limit wanted
          ) as offers
     order by ${order}`),
    [JSON.stringify(wishes), except],
  );
  for (const offer of found) {
    const queue = queues[offer.queue] as Queue;
    queue[offer.lane].push(offer);
    queue.found++;
  }
}

const processOfTask = `lateral (
  select coalesce(split_part(model_key, ' ', 2), cases.type) as type,
         coalesce(split_part(model_key, ' ', 1)::int, cases.version) as version) as own`;

const fitsWish = `(types ? cases.type) = "only"
  and ("businessKey" is null or business_key = "businessKey")
  and ("processIds" is null or "processIds" ? own.type)
  and ("definitionIds" is null or "definitionIds" ? (own.type || ':' || own.version))
  and ("versionTag" is null or (select version_tag like "versionTag" escape '' from caseline.case_types
                                where (type, version) = (own.type, own.version)))
  and (fields is null or exists (select from jsonb_each(fields) where dossier -> key = value))`;
