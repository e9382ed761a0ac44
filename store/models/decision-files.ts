import { type Decision, type FoundDecision, readModels } from '../../engine/index.js';
import type { Queries } from '../database/database.js';
import type { DeployedDecision } from './deployed.js';

/** A large table may have taken most of a deployment's time, and must load again on a busier machine. */
const compileLimitMs = 60_000;

/** Deployed DMN files, compiled once in each process. */
export class DecisionFiles {
  readonly #compiled = new Map<string, Map<string, Decision>>();

  async load(db: Queries, { id, digest }: Pick<DeployedDecision, 'id' | 'digest'>): Promise<Decision> {
    if (!this.#compiled.has(digest)) {
      const [file] = await db.query<{ content: string }>('select content from caseline.model_files where digest = $1', [
        digest,
      ]);
      const { decisions } = await readModels(file?.content ?? '', undefined, compileLimitMs);
      if (decisions.length === 0)
        throw new Error(`The file of decision "${id}" is missing, or this release cannot read it.`);
      this.#compiled.set(digest, new Map(decisions.map((decision) => [decision.id, decision])));
    }
    return this.#loaded(id, digest);
  }

  /** After `load`. `all` is newest first. */
  found({ id, digest, version, deploymentId }: DeployedDecision, all: DeployedDecision[]): FoundDecision {
    /** What it requires is in its own file, whatever has been deployed under that id since. */
    function versionOf(other: string): number {
      if (other === id) return version;
      const alike = all.filter((row) => row.id === other && row.digest === digest);
      return (alike.find((row) => row.deploymentId === deploymentId) ?? alike[0])?.version as number;
    }
    return { decision: this.#loaded(id, digest), versionOf };
  }

  #loaded(id: string, digest: string): Decision {
    return this.#compiled.get(digest)?.get(id) as Decision;
  }
}
