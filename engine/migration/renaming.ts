import type { Element } from '../elements/index.js';
import type { Model } from '../model/model.js';

/** From the ids of elements and flows in one version to those in another. What it leaves out keeps its id. */
export type Mapping = Readonly<Record<string, string>>;

export const renamed = (mapping: Mapping, id: string): string =>
  Object.hasOwn(mapping, id) ? (mapping[id] as string) : id;

/** Finds, for what a case names in its model, the counterpart in the model that it goes to. */
export class Renaming {
  constructor(
    readonly target: Model,
    readonly mapping: Mapping,
  ) {}

  id(id: string): string {
    return renamed(this.mapping, id);
  }

  key(key: string): string {
    return key.replace(/^\S+/, (id) => this.id(id));
  }

  element(key: string): Element | undefined {
    return this.target.elements.get(this.key(key));
  }
}

/** The ids of a model's elements and flows. */
export function idsIn({ elements }: Model): Set<string> {
  return new Set([...elements.values()].flatMap(({ id, outgoing }) => [id, ...outgoing.map((flow) => flow.id)]));
}
