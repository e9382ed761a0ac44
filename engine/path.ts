import type { Place } from './contract.js';
import type { Flow, Model } from './model/model.js';

/** An event of the engine, or a step of a history. */
export interface PathStep extends Partial<Place> {
  type: string;
  elementType?: string;
}

export interface ElementOnPath {
  elementId: string;
  completed: number;
  cancelled: number;
  /** Visits that are under way. */
  active: number;
  /** For a call activity: the key of the model that it called last. */
  called?: string;
}

/** Where a case has been in one process, over all the times that it ran. */
interface Walk {
  elements: Map<string, ElementOnPath>;
  /** Elements of which the second was entered right after the first had completed, with a space between them. */
  successions: Set<string>;
}

/** Follows the steps of one case, to tell which elements and flows it has passed. */
export class Path {
  /** By the key of a called process's model. The case's own has none. */
  readonly #walks = new Map<string | undefined, Walk>([[undefined, newWalk()]]);
  #previous: PathStep | undefined;

  add(step: PathStep): void {
    const { type, elementId, elementType, modelKey } = step;
    if (type === 'MilestoneReached') this.#elementAt(step).completed++;
    if (elementId === undefined || !['ElementEntered', 'ElementCompleted', 'ElementCancelled'].includes(type)) return;
    const previous = this.#previous;
    this.#previous = step;
    const element = this.#elementAt(step);
    if (type === 'ElementEntered' && previous?.type === 'ElementCompleted' && previous.modelKey === modelKey) {
      this.#walks.get(modelKey)?.successions.add(`${previous.elementId} ${elementId}`);
    }
    if (modelKey && previous?.type === 'ElementEntered' && previous.elementType === 'callActivity') {
      this.#elementAt(previous).called = modelKey;
    }
    // Its instances are counted.
    if (elementType === 'multiInstanceBody') return;
    element.active += type === 'ElementEntered' ? 1 : -1;
    // A join takes in all the tokens that wait at it, and only one of them completes.
    if (type === 'ElementCompleted' && /^(parallel|inclusive)Gateway$/.test(elementType ?? '')) element.active = 0;
    if (type !== 'ElementEntered') element[type === 'ElementCompleted' ? 'completed' : 'cancelled']++;
  }

  /** The case's own process first. */
  walks(modelOf: (key: string | undefined) => Model) {
    return [...this.#walks].map(([modelKey, walk]) => {
      const flows = [...modelOf(modelKey).elements.values()].flatMap(({ outgoing }) => outgoing);
      const taken = flows.filter((flow) => wasTaken(flow, walk)).map(({ id }) => id);
      return { modelKey, elements: [...walk.elements.values()], flows: taken };
    });
  }

  #elementAt({ elementId = '', modelKey }: PathStep): ElementOnPath {
    const walk = this.#walks.get(modelKey) ?? newWalk();
    const element = walk.elements.get(elementId) ?? { elementId, completed: 0, cancelled: 0, active: 0 };
    this.#walks.set(modelKey, walk);
    walk.elements.set(elementId, element);
    return element;
  }
}

const newWalk = (): Walk => ({ elements: new Map(), successions: new Set() });

/** A history names no flows. Where a save point hides which of several was taken, none is shown. */
function wasTaken({ source, target }: Flow, { elements, successions }: Walk): boolean {
  if (successions.has(`${source.id} ${target.id}`)) return true;
  if (!elements.has(source.id)) return false;
  if (target.incoming.length === 1 && elements.has(target.id)) return true;
  const hasNoChoice = source.outgoing.length === 1 || source.type === 'parallelGateway';
  return hasNoChoice && (elements.get(source.id)?.completed ?? 0) > 0;
}
