import { arrayAt } from '../database/columns.js';
import { prepared, type Queries } from '../database/database.js';

/** What a transaction on cases must know besides their rows and tasks. Most of it says that there is nothing to read. */
export interface Glance {
  epoch: number;
  /** Of case types and decisions together. */
  deployedVersions: number;
  hasPauses: boolean;
  /** The cases that have an open incident or a parked command. */
  heldUp: string[];
  /** The cases to which a message is on its way. */
  withMail: string[];
}

/** `offset 0` has it ask case by case through the index, whatever the statistics say. */
const casesWith = (...rows: string[]): string =>
  `array(select id::text from unnest(${arrayAt(1, 'uuid')}) as locked (id)
         where ${rows.map((each) => `exists (select from ${each} offset 0)`).join(' or ')})`;

const glance = prepared(
  `select (select value::float8 from caseline.epoch) as epoch,
          (select coalesce(max(position), 0) from caseline.case_types)
            + (select coalesce(max(position), 0) from caseline.decisions) as "deployedVersions",
          exists (select from caseline.pauses where resumed_at is null) as "hasPauses",
          ${casesWith(
            'caseline.incidents where case_id = locked.id and resolved_at is null',
            'caseline.parked_commands where case_id = locked.id',
          )} as "heldUp",
          ${casesWith(`caseline.messages where case_id = locked.id and status = 'routed' and reason is null`)} as "withMail"`,
);

/** Call it after locking the cases, so that the epoch never falls from one event of a case to the next. */
export async function glanceAt(db: Queries, caseIds: Buffer): Promise<Glance> {
  const [row] = await db.query<Glance>(glance, [caseIds]);
  return row as Glance;
}
