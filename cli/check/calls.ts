import type { Finding, Model } from '../../engine/index.js';
import { catcherAmong } from '../../engine/model/catching.js';
import type { FlowNode } from '../../engine/model/model.js';

interface Caller {
  model: Model;
  activity: FlowNode;
}

/** Which of some models call which, as far as they say so without an expression. */
export class Calls {
  readonly processIds: ReadonlySet<string>;
  readonly #callers = new Map<string, Caller[]>();

  constructor(models: Model[]) {
    this.processIds = new Set(models.map(({ id }) => id));
    for (const model of models) {
      for (const { id, elementId } of model.needs.processes) {
        const activity = model.elements.get(elementId);
        if (id === undefined || !activity) continue;
        if (!this.#callers.has(id)) this.#callers.set(id, []);
        this.#callers.get(id)?.push({ model, activity });
      }
    }
  }

  /** Whether the warning is of an error that a caller catches, directly or further up. */
  answer({ code, elementId }: Finding, model: Model): boolean {
    const thrower = code === 'ERROR_NOT_CAUGHT' ? model.elements.get(elementId ?? '') : undefined;
    if (!thrower || !('event' in thrower) || thrower.event.kind !== 'error') return false;
    const reached = new Set([model.id]);
    for (const processId of reached) {
      for (const caller of this.#callers.get(processId) ?? []) {
        if (isCaughtAround(caller.activity, thrower.event.code)) return true;
        reached.add(caller.model.id);
      }
    }
    return false;
  }
}

function isCaughtAround(activity: FlowNode, code: string | undefined): boolean {
  let inner: FlowNode | undefined;
  for (let host: FlowNode | undefined = activity; host; [inner, host] = [host, host.parent]) {
    // An event subprocess does not catch what it throws itself.
    const eligible = host.catchers.filter(({ type, parent }) => type !== 'startEvent' || parent !== inner);
    if (catcherAmong(eligible, { kind: 'error', code })) return true;
  }
  return false;
}
