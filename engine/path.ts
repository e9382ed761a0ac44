import type { Place } from './contract.js';
import { renamed } from './migration/renaming.js';
import type { Flow, Model } from './model/model.js';

/** An event of the engine, or a step of a history. */
export interface PathStep extends Partial<Place> {
  type: string;
  elementType?: string;
  /** Of `CaseMigrated`: for a called process the key of the model that it left, and the ids that have changed. */
  fromKey?: string;
  mapping?: Readonly<Record<string, string>>;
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
  /** It has changed its model, or had tokens moved. So a flow of the model need not be the way that it came. */
  wasRedirected?: boolean;
}

/** Follows the steps of one case, to tell which elements and flows it has passed. */
export class Path {
  /** By the key of a called process's model. The case's own has none. */
  readonly #walks = new Map<string | undefined, Walk>([[undefined, newWalk()]]);
  #previous: PathStep | undefined;

  add(step: PathStep): void {
    const { type, elementId, elementType, modelKey } = step;
    if (type === 'CaseMigrated' || type === 'TokensMoved') this.#redirect(step);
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
      const { elements } = modelOf(modelKey);
      const flows = [...elements.values()].flatMap(({ outgoing }) => outgoing);
      const taken = flows.filter((flow) => wasTaken(flow, walk)).map(({ id }) => id);
      const passed = [...walk.elements.values()].filter(({ elementId }) => elements.has(elementId));
      return { modelKey, elements: passed, flows: taken };
    });
  }

  /** After a migration, the way so far is told in the ids of the new model. */
  #redirect({ modelKey, fromKey = modelKey, mapping = {} }: PathStep): void {
    const old = this.#walks.get(fromKey) ?? newWalk();
    const walk = (fromKey !== modelKey && this.#walks.get(modelKey)) || newWalk();
    if (fromKey !== modelKey) this.#walks.delete(fromKey);
    this.#walks.set(modelKey, Object.assign(walk, { wasRedirected: true }));
    this.#previous = undefined;
    for (const pair of old.successions) walk.successions.add(pair.replace(/\S+/g, (id) => renamed(mapping, id)));
    for (const { elementId, called, ...counts } of old.elements.values()) {
      const element = this.#elementAt({ type: '', elementId: renamed(mapping, elementId), modelKey });
      for (const count of ['completed', 'cancelled', 'active'] as const) element[count] += counts[count];
      if (called) element.called = called;
    }
    for (const { elements } of this.#walks.values()) {
      for (const element of elements.values()) if (fromKey && element.called === fromKey) element.called = modelKey;
    }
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
function wasTaken({ source, target }: Flow, { elements, successions, wasRedirected }: Walk): boolean {
  if (successions.has(`${source.id} ${target.id}`)) return true;
  if (!elements.has(source.id)) return false;
  if (wasRedirected && !(elements.get(source.id)?.completed && elements.has(target.id))) return false;
  if (target.incoming.length === 1 && elements.has(target.id)) return true;
  const hasNoChoice = source.outgoing.length === 1 || source.type === 'parallelGateway';
  return hasNoChoice && (elements.get(source.id)?.completed ?? 0) > 0;
}
