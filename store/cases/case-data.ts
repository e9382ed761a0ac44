import { type CaseState, type Json, measure, type ProcessState, type Variables } from '../../engine/index.js';

/** The parts of a case that may be large, and change less often than its tokens do. */
export interface CaseData {
  dossier: Variables;
  collections: ProcessState['collections'];
}

export const dataOf = ({ dossier, process }: CaseState): CaseData => ({ dossier, collections: process.collections });

const smallestBytes = 16 * 1024;
const mostKept = 32;
/** Another process may erase a case, and this one would not hear of it. */
const keptForMs = 60_000;

/**
 * The large data that this process has met lately. A multi-instance takes hundreds of transactions, and each would
 * otherwise fetch and parse its whole collection again.
 * A data id is new with every change, so it names one content for ever, even if its transaction was rolled back.
 */
export class RecentData {
  /** By case id, the one that was met longest ago first. */
  readonly #kept = new Map<string, { dataId: string; data: CaseData; expiry: NodeJS.Timeout }>();

  /** By data id. */
  knownFor(caseIds: string[]): Map<string, CaseData> {
    return new Map(caseIds.flatMap((id) => this.#kept.get(id) ?? []).map(({ dataId, data }) => [dataId, data]));
  }

  note(caseId: string, dataId: string, data: CaseData): void {
    this.#forget(caseId);
    if (measure(data as unknown as Json).bytes >= smallestBytes) {
      this.#kept.set(caseId, { dataId, data, expiry: setTimeout(() => this.#forget(caseId), keptForMs).unref() });
    }
    if (this.#kept.size > mostKept) this.#forget(this.#kept.keys().next().value as string);
  }

  #forget(caseId: string): void {
    clearTimeout(this.#kept.get(caseId)?.expiry);
    this.#kept.delete(caseId);
  }
}
