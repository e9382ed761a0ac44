import type { Walk } from 'caseline/client';
import type { Tone } from '../parts/tag.js';

export interface Mark {
  elementId: string;
  /** Becomes the class `is-…`, which marks.css colours. */
  look?: string;
  badge?: { text: string; tone: Tone; title?: string };
}

/** `all` are the case's processes, so that a call shows as stuck when what it has called is. */
export function marksOf({ elements, flows, stuck }: Walk, all: Walk[] = []): Mark[] {
  const marks = new Map<string, Mark>(flows.map((elementId) => [elementId, { elementId, look: 'passed' }]));
  for (const { elementId, active, completed, called } of elements) {
    const count = active > 0 ? active : completed;
    const badge = count > 1 ? ({ text: `${count}×`, tone: active > 0 ? 'busy' : 'good' } as const) : undefined;
    const isCalledStuck = active > 0 && (all[called ?? -1]?.stuck.length ?? 0) > 0;
    const look = isCalledStuck ? 'stuck' : active > 0 ? 'active' : completed > 0 ? 'passed' : 'cancelled';
    marks.set(elementId, { elementId, look, badge: badge ?? (called ? { text: 'open', tone: 'plain' } : undefined) });
  }
  for (const elementId of stuck)
    marks.set(elementId, { elementId, look: 'stuck', badge: { text: 'stuck', tone: 'bad' } });
  return [...marks.values()];
}
