import { type Model, Path, renamed } from '../../engine/index.js';
import { keyOf, versionOf } from '../models/keys.js';
import { readHead, walkHistory } from '../records/history-walk.js';
import type { PathView, WalkView } from '../shapes/models.js';
import type { Store } from '../store.js';

export async function readPath(store: Store, caseId: string): Promise<PathView> {
  const head = await readHead(store.db, caseId);
  const path = new Path();
  const open = new Map<string | undefined, { elementId?: string; modelKey?: string }>();
  for await (const rows of walkHistory(store, head, 'steps', 0)) {
    for (const step of rows.flatMap(({ parts }) => parts)) {
      const left = step.modelKey && step.fromVersion && { ...versionOf(step.modelKey), version: step.fromVersion };
      const fromKey = left ? keyOf(left) : undefined;
      path.add({ ...step, fromKey });
      for (const [id, { elementId, modelKey }] of step.mapping ? open : []) {
        if (elementId && modelKey === fromKey)
          open.set(id, { elementId: renamed(step.mapping ?? {}, elementId), modelKey: step.modelKey });
      }
      if (step.type === 'IncidentRaised') open.set(step.incidentId, step);
      else if (step.type === 'IncidentResolved') open.delete(step.incidentId);
    }
  }
  const own = await store.models.of(store.db, head);
  const walks = walkViewsOf(path, (key) => (key ? store.models.loaded(key) : own));
  return {
    processes: walks.map(({ modelKey, ...walk }) => ({
      ...versionOf(modelKey ?? keyOf(head)),
      ...walk,
      stuck: [...new Set([...open.values()].flatMap((step) => (step.modelKey === modelKey && step.elementId) || []))],
    })),
  };
}

type KeyedWalk = Pick<WalkView, 'elements' | 'flows'> & { modelKey: string | undefined };

export function walkViewsOf(path: Path, modelOf: (key: string | undefined) => Model): KeyedWalk[] {
  const walks = path.walks(modelOf);
  const indexOf = (key: string) => walks.findIndex(({ modelKey }) => modelKey === key);
  return walks.map((walk) => ({
    ...walk,
    elements: walk.elements.map(({ called, ...element }) =>
      called ? { ...element, called: indexOf(called) } : element,
    ),
  }));
}
