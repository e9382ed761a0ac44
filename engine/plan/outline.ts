import type { Element } from '../elements/index.js';
import { addUnder } from '../groups.js';
import type { FlowNode, Model } from '../model/model.js';
import { outerOf } from '../model/nodes.js';

/** The phases, items and milestones of a model, in the order of the file, by the key of the nearest phase or the process. */
export type Outline = ReadonlyMap<string, readonly Element[]>;

const outlines = new WeakMap<Model, Outline>();

export function outlineOf(model: Model): Outline {
  const known = outlines.get(model);
  if (known) return known;
  const outline = new Map<string, Element[]>();
  for (const element of model.elements.values()) {
    const isListed = element.asPhase || element.type === 'milestone' || outerOf(element).asItem;
    if (!isListed || element.type === 'multiInstanceBody' || element.isHidden) continue;
    let around = element.parent as FlowNode;
    while (!around.asPhase && around.parent) around = around.parent;
    addUnder(outline, around.key, element);
  }
  outlines.set(model, outline);
  return outline;
}
