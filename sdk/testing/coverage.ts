import type { Model } from '../../engine/index.js';
import type { Coverage } from './test-project.types.js';

/** By model and not by id, because two scenarios may each have their own process of one name. */
export class CoverageLog {
  readonly #entered = new Map<Model, Set<string>>();

  include(model: Model): void {
    if (!this.#entered.has(model)) this.#entered.set(model, new Set());
  }

  enter(model: Model, elementId: string): void {
    this.#entered.get(model)?.add(elementId);
  }

  report(): Coverage[] {
    return [...this.#entered].map(([model, entered]) => {
      const ids = idsToCover(model);
      const missed = ids.filter((id) => !entered.has(id));
      return { process: model.id, ratio: (ids.length - missed.length) / ids.length, missed };
    });
  }
}

const idsToCover = ({ elements }: Model): string[] =>
  [...elements.values()]
    .filter((element) => !element.isHidden && element.key === element.id && element.type !== 'oneOffTask')
    // A compensation boundary event only points at its handler. No token ever enters it.
    .filter((element) => element.type !== 'boundaryEvent' || element.event.kind !== 'compensate')
    .map(({ id }) => id);
