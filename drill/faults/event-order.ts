import type { Violation } from '../../store/verify/verdict.js';

/** Follows the event numbers of each case as a consumer meets them. A repeat is allowed; running ahead is not. */
export class EventOrder {
  repeats = 0;
  readonly #reached = new Map<string, number>();
  readonly #jumps: Violation[] = [];

  meet(caseId: string, sequence: number): void {
    const reached = this.#reached.get(caseId) ?? 0;
    if (sequence <= reached) {
      this.repeats++;
      return;
    }
    if (sequence > reached + 1) this.#jumps.push({ caseId, detail: `Event ${sequence} came before ${reached + 1}.` });
    this.#reached.set(caseId, sequence);
  }

  /** Given the number of each case's last event, by the database. */
  violations(last: Map<string, number>): Violation[] {
    const caseIds = new Set([...last.keys(), ...this.#reached.keys()]);
    const mismatches = [...caseIds].flatMap((caseId) => {
      const [onTopic, stored] = [this.#reached.get(caseId) ?? 0, last.get(caseId) ?? 0];
      const detail = `The topic has its events up to ${onTopic}, and the database up to ${stored}.`;
      return onTopic === stored ? [] : [{ caseId, detail }];
    });
    return [...this.#jumps, ...mismatches];
  }
}
