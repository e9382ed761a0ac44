import type { Place } from '../contract.js';
import { fieldAt, type Misfit } from '../dossier/schema.js';
import type { Variables } from '../json.js';
import { ROOT_ID, type Token } from '../state.js';
import type { Run } from './run.js';
import type { Fault } from './stretch.js';

/** A dossier that is still the one that was `judged` is not gone through again. */
export function misfitIn({ model: { dossierSchema }, data, budget }: Run, judged?: Variables): Misfit | undefined {
  if (!dossierSchema) return undefined;
  const dossier = data.dossier.snapshot();
  return dossier === judged ? undefined : dossierSchema.judge(dossier, budget);
}

/** Holds one stretch to the schema. Only its end is stored, so on the way the dossier may be anything. */
export class DossierCheck {
  /** What the stretch began with, unless that has yet to be judged, as in a case that a message has started. */
  readonly #judged: Variables | undefined;
  /** The element that last set each field. */
  readonly #writers = new Map<string, Place>();
  #lastWriter: Place;

  constructor(
    readonly run: Run,
    origin: Token,
  ) {
    const isFirst = origin.id === ROOT_ID && origin.phase === 'entering';
    this.#judged = isFirst ? undefined : run.data.dossier.snapshot();
    this.#lastWriter = run.placeOf(origin);
  }

  /** Call it after each move, before its changes are noticed. */
  noteWrites(token: Token): void {
    for (const { scopeId, name } of this.run.data.changes) {
      if (scopeId !== ROOT_ID) continue;
      this.#lastWriter = this.run.placeOf(token);
      this.#writers.set(name, this.#lastWriter);
    }
  }

  finish(): Fault | undefined {
    const failure = misfitIn(this.run, this.#judged);
    if (!failure) return undefined;
    const writer = failure.violations.map(({ path }) => this.#writers.get(fieldAt(path))).find((place) => place);
    return { ...(writer ?? this.#lastWriter), failure };
  }
}
