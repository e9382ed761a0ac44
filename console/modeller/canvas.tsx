import 'bpmn-js/dist/assets/diagram-js.css';
import 'bpmn-js/dist/assets/bpmn-js.css';
import 'bpmn-js/dist/assets/bpmn-font/css/bpmn-embedded.css';
import '@bpmn-io/properties-panel/dist/assets/properties-panel.css';
import '../diagram/marks.css';
import type Modeler from 'bpmn-js/lib/Modeler.js';
import type DiagramCanvas from 'diagram-js/lib/core/Canvas.js';
import type ElementRegistry from 'diagram-js/lib/core/ElementRegistry.js';
import type Selection from 'diagram-js/lib/features/selection/Selection.js';
import { type Ref, type RefObject, useEffect, useEffectEvent, useImperativeHandle, useRef, useState } from 'react';
import type { Mark } from '../diagram/marks.js';
import { paint } from '../diagram/paint.js';
import { createEditor, openIn } from './editor.js';
import type { Known } from './properties/settings.js';

export interface CanvasHandle {
  /** With the very last change, which `onChange` may have yet to tell of. */
  latestXml(): Promise<string | undefined>;
  show(elementId: string): void;
}

interface Props {
  /** Read once. To open another model, give the canvas another key. */
  xml: string;
  panel: RefObject<HTMLElement | null>;
  known: Known;
  marks: Mark[];
  onChange(xml: string): void;
  onFailure(error: Error): void;
  ref: Ref<CanvasHandle>;
}

const paletteWidth = 140;

const xmlOf = async (editor: Modeler): Promise<string> => (await editor.saveXML({ format: true })).xml ?? '';

export function Canvas({ xml, panel, known, marks, onChange, onFailure, ref }: Props) {
  const container = useRef<HTMLDivElement>(null);
  const [first] = useState(xml);
  const [editor, setEditor] = useState<Modeler>();
  const hasChanged = useRef(false);
  const latestKnown = useRef(known);
  const changed = useEffectEvent(onChange);
  const failed = useEffectEvent(onFailure);

  useEffect(() => {
    const places = { canvas: container.current as HTMLElement, panel: panel.current as HTMLElement };
    const made = createEditor(first, places, () => latestKnown.current);
    let isGone = false;
    made.on('commandStack.changed', ({ trigger }: { trigger?: string }) => {
      if (trigger === 'clear') return;
      hasChanged.current = true;
      void xmlOf(made).then((text) => isGone || changed(text));
    });
    openIn(made, first).then(
      () => {
        if (isGone) return;
        showAll(made.get<DiagramCanvas>('canvas'));
        setEditor(made);
      },
      (error) => isGone || failed(error),
    );
    return () => {
      isGone = true;
      made.destroy();
    };
  }, [first, panel]);

  const knownText = JSON.stringify(known);
  useEffect(() => {
    latestKnown.current = JSON.parse(knownText);
    editor?.get<{ fire(event: string): void }>('eventBus').fire('propertiesPanel.providersChanged');
  }, [editor, knownText]);

  const painted = JSON.stringify(marks);
  useEffect(() => editor && paint(editor, JSON.parse(painted)), [editor, painted]);

  useImperativeHandle(ref, () => ({
    latestXml: async () => (editor && hasChanged.current ? xmlOf(editor) : undefined),
    show(elementId) {
      const element = editor?.get<ElementRegistry>('elementRegistry').get(elementId);
      if (element?.parent) editor?.get<DiagramCanvas>('canvas').scrollToElement(elementId);
      editor?.get<Selection>('selection').select(element?.parent ? element : null);
    },
  }));

  return <div ref={container} className="modeller-canvas" aria-busy={!editor} />;
}

function showAll(canvas: DiagramCanvas): void {
  const { inner, outer } = canvas.viewbox();
  const scale = Math.max(0.5, Math.min(1, (outer.width - paletteWidth - 20) / inner.width));
  const [width, height] = [outer.width / scale, outer.height / scale];
  canvas.viewbox({
    x: inner.x - paletteWidth / scale,
    y: inner.y - Math.max(40, (height - inner.height) / 3),
    width,
    height,
  });
}
