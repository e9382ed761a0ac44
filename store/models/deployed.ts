import type { NamedStart, ProcessRef } from '../../engine/index.js';
import type { Queries } from '../database/database.js';
import { keyOf, type ModelVersion } from './keys.js';

interface DeployedType extends ModelVersion {
  versionTag: string | null;
  deploymentId: string;
  position: number;
  starts: NamedStart[];
}

export interface DeployedDecision {
  id: string;
  version: number;
  versionTag: string | null;
  digest: string;
  deploymentId: string;
  caseTypesBefore: number;
}

export type DeployedStart = NamedStart & { type: string };

/** What it leaves out matches anything. */
type Reference = Partial<ProcessRef>;

/** Every version that was deployed up to one moment, newest first. */
export class Deployed {
  #starts: DeployedStart[] | undefined;

  constructor(
    readonly caseTypes: DeployedType[] = [],
    readonly decisions: DeployedDecision[] = [],
  ) {}

  get count(): number {
    return this.caseTypes.length + this.decisions.length;
  }

  /** Deployments take turns and are never removed, so they can be read on from the last one known. */
  async readOn(db: Queries): Promise<Deployed> {
    // In one statement, so that it sees all of a deployment or nothing.
    const [{ caseTypes, decisions }] = (await db.query(
      `select (select coalesce(jsonb_agg(added order by position desc), '[]')
               from (select type, version, version_tag as "versionTag", deployment_id as "deploymentId", starts, position
                     from caseline.case_types where position > $1) as added) as "caseTypes",
              (select coalesce(jsonb_agg(added order by position desc), '[]')
               from (select id, version, version_tag as "versionTag", digest, deployment_id as "deploymentId",
                            case_types_before as "caseTypesBefore", position
                     from caseline.decisions where position > $2) as added) as decisions`,
      [this.caseTypes.length, this.decisions.length],
    )) as [Pick<Deployed, 'caseTypes' | 'decisions'>];
    if (caseTypes.length + decisions.length === 0) return this;
    return new Deployed([...caseTypes, ...this.caseTypes], [...decisions, ...this.decisions]);
  }

  latestVersionOf(type: string): number | undefined {
    return this.caseTypes.find((row) => row.type === type)?.version;
  }

  /** The start events of each type's latest version that wait for a message or a signal. */
  get starts(): DeployedStart[] {
    this.#starts ??= firstOfEach(this.caseTypes, 'type').flatMap(({ type, starts }) =>
      starts.map((start) => ({ ...start, type })),
    );
    return this.#starts;
  }

  /** The best first. */
  processesMatching({ id, version = 'latest' }: Reference, callerKey: string | undefined): DeployedType[] {
    const isNamed = ({ type }: DeployedType) => id === undefined || type === id;
    if (version !== 'deployment') return this.caseTypes.filter((row) => isNamed(row) && fits(row, version));
    // A file that had not changed got no new version, so this is the latest as of the caller's deployment.
    const own = this.#typeAt(callerKey)?.deploymentId;
    return this.caseTypes.slice(this.caseTypes.findIndex(({ deploymentId }) => deploymentId === own)).filter(isNamed);
  }

  /** The best first. */
  decisionsMatching({ id, version = 'latest' }: Reference, callerKey: string | undefined): DeployedDecision[] {
    const named = this.decisions.filter((row) => id === undefined || row.id === id);
    if (version !== 'deployment') return named.filter((row) => fits(row, version));
    const position = this.#typeAt(callerKey)?.position ?? 0;
    return named.filter(({ caseTypesBefore }) => caseTypesBefore < position);
  }

  #typeAt(key: string | undefined): DeployedType | undefined {
    return this.caseTypes.find((row) => keyOf(row) === key);
  }
}

function fits(
  row: DeployedType | DeployedDecision,
  wanted: Exclude<ProcessRef['version'], 'deployment' | undefined>,
): boolean {
  if (wanted === 'latest') return true;
  return typeof wanted === 'number' ? row.version === wanted : row.versionTag === wanted.tag;
}

export const firstOfEach = <Row>(rows: Row[], key: keyof Row): Row[] => [
  ...new Map(rows.toReversed().map((row) => [row[key], row])).values(),
];
