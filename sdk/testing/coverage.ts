import type { Model } from '../../engine/index.js';

/** How much of one process the cases of a test project have entered. */
export interface Coverage {
  process: string;
  /** From 0 to 1. */
  ratio: number;
  /** The ids of the elements that no case has entered, in the order of the file. */
  missed: string[];
}

export function coverageOf(model: Model, entered: ReadonlySet<string>): Coverage {
  // A compensation boundary event only points at its handler. No token ever enters it.
  const ids = [...model.elements.values()]
    .filter((element) => !element.isHidden && element.key === element.id)
    .filter((element) => element.type !== 'boundaryEvent' || element.event.kind !== 'compensate')
    .map(({ id }) => id);
  const missed = ids.filter((id) => !entered.has(id));
  return { process: model.id, ratio: 1 - missed.length / ids.length, missed };
}
