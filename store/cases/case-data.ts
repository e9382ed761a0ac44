import { type CaseState, type Json, measure, type ProcessState, type Variables } from '../../engine/index.js';

/** The parts of a case that may be large, and change less often than its tokens do. */
export interface CaseData {
  dossier: Variables;
  collections: ProcessState['collections'];
}

export const dataOf = ({ dossier, process }: CaseState): CaseData => ({ dossier, collections: process.collections });

const [smallestBytes, mostBytes] = [4 * 1024, 16 * 1024 * 1024];
/** Another process may erase a case, and this one would not hear of it. */
const keptForMs = 60_000;

/**
 * The large data that this process has met lately. Each transaction on a case would otherwise fetch and parse it
 * again, and a multi-instance takes hundreds.
 * A data id is new with every change, so it names one content for ever, even if its transaction was rolled back.
 */
export class RecentData {
  /** By case id, the one that was met longest ago first. */
  readonly #kept = new Map<string, { dataId: string; data: CaseData; bytes: number; expiry: NodeJS.Timeout }>();
  #bytes = 0;

  /** By data id. */
  knownFor(caseIds: string[]): Map<string, CaseData> {
    return new Map(caseIds.flatMap((id) => this.#kept.get(id) ?? []).map(({ dataId, data }) => [dataId, data]));
  }

  note(caseId: string, dataId: string, data: CaseData): void {
    this.#forget(caseId);
    const bytes = measure(data.dossier).bytes + measure(data.collections as unknown as Json).bytes;
    if (!(bytes >= smallestBytes)) return;
    this.#kept.set(caseId, { dataId, data, bytes, expiry: setTimeout(() => this.#forget(caseId), keptForMs).unref() });
    this.#bytes += bytes;
    while (this.#bytes > mostBytes) this.#forget(this.#kept.keys().next().value as string);
  }

  #forget(caseId: string): void {
    const kept = this.#kept.get(caseId);
    clearTimeout(kept?.expiry);
    this.#bytes -= kept?.bytes ?? 0;
    this.#kept.delete(caseId);
  }
}
