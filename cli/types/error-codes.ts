import type { Model } from '../../engine/index.js';
import type { FlowNode } from '../../engine/model/model.js';
import { isExpression } from '../../engine/model/setting.js';
import { unionOfNames } from './syntax.js';

/** Undefined stands for any code. */
type Codes = (string | undefined)[];

const caughtBy = ({ catchers }: FlowNode): Codes =>
  catchers.flatMap(({ event }) => (event.kind === 'error' ? [event.code] : []));

const caughtAround = (node: FlowNode | undefined): Codes =>
  node ? [...caughtBy(node), ...caughtAround(node.parent)] : [];

/** Those that some model here would catch from this element, also where another one calls its process. */
export function codesCaughtAt(node: FlowNode, model: Model, models: Model[]): Codes {
  const codes = caughtAround(node);
  const called = new Set([model]);
  for (const callee of called) {
    for (const caller of models) {
      for (const { id = callee.id, elementId } of caller.needs.processes) {
        if (id !== callee.id) continue;
        codes.push(...caughtAround(caller.elements.get(elementId)));
        called.add(caller);
      }
    }
  }
  return codes;
}

export const codesCaughtIn = ({ elements }: Model): Codes => [...elements.values()].flatMap(caughtBy);

export const typeOfCodes = (codes: Codes): string =>
  codes.some((code) => code === undefined || isExpression(code)) ? 'string' : unionOfNames(codes as string[]);
