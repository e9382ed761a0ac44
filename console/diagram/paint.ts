import type BaseViewer from 'bpmn-js/lib/BaseViewer.js';
import type Canvas from 'diagram-js/lib/core/Canvas.js';
import type ElementRegistry from 'diagram-js/lib/core/ElementRegistry.js';
import type Overlays from 'diagram-js/lib/features/overlays/Overlays.js';
import type { Mark } from './marks.js';

/** Returns what takes the marks off again. */
export function paint(viewer: BaseViewer, marks: Mark[]): () => void {
  const canvas = viewer.get<Canvas>('canvas');
  const elements = viewer.get<ElementRegistry>('elementRegistry');
  const overlays = viewer.get<Overlays>('overlays');
  const drawn = marks.filter(({ elementId }) => elements.get(elementId)?.parent);
  const badges = drawn.flatMap(({ elementId, look, badge }) => {
    if (look) canvas.addMarker(elementId, `is-${look}`);
    if (elements.get(elementId)?.children?.length) canvas.addMarker(elementId, 'scope');
    if (!badge) return [];
    // An element, since overlays would take a string for HTML.
    const html = Object.assign(document.createElement('span'), {
      className: 'tag',
      textContent: badge.text,
      title: badge.title ?? '',
    });
    html.dataset.tone = badge.tone;
    return overlays.add(elementId, {
      position: badge.tone === 'bad' ? { bottom: 10, left: -8 } : { top: -12, left: -8 },
      html,
      scale: { min: 0.85 },
    });
  });
  return () => {
    for (const id of badges) overlays.remove(id);
    for (const { elementId, look } of drawn) if (elements.get(elementId)) canvas.removeMarker(elementId, `is-${look}`);
  };
}
