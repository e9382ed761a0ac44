import 'bpmn-js/dist/assets/diagram-js.css';
import 'bpmn-js/dist/assets/bpmn-js.css';
import { ActionIcon, Group, Stack } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import Viewer from 'bpmn-js/lib/Viewer.js';
import type Canvas from 'diagram-js/lib/core/Canvas.js';
import { ZoomIn, ZoomOut } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { Failure } from '../parts/answer.js';
import type { Mark } from './marks.js';
import { paint } from './paint.js';
import { withLayout } from './with-layout.js';

interface Props {
  xml: string;
  /** The process to show, if the file has several pictures. */
  type: string;
  marks: Mark[];
  onSelect?(elementId: string): void;
  /** A legend. */
  children?: ReactNode;
}

const margin = 24;
/** Below this its words cannot be read, so it scrolls instead. */
const smallestScale = 0.5;

/** It is drawn at its full size in a box that scrolls, which works by wheel, touch and keyboard alike. */
export default function Diagram({ xml, type, marks, onSelect, children }: Props) {
  const { ref: frame, width } = useElementSize<HTMLDivElement>();
  const sheet = useRef<HTMLDivElement>(null);
  const [shown, setShown] = useState<{ viewer: Viewer }>();
  const [failure, setFailure] = useState<Error>();
  const [zoom, setZoom] = useState(1);
  const select = useEffectEvent((elementId: string) => onSelect?.(elementId));

  useEffect(() => {
    const viewer = new Viewer({ container: sheet.current as HTMLElement });
    let isGone = false;
    // Its licence wants the watermark in sight, wherever the picture is scrolled to.
    const watermark = sheet.current?.querySelector('.bjs-powered-by') as HTMLElement;
    sheet.current?.closest('.diagram')?.append(watermark);
    viewer.on('element.click', ({ element }: { element: { id: string } }) => select(element.id));
    open(viewer, xml, type).then(
      () => {
        if (isGone) return;
        setShown({ viewer });
        viewer.on('root.set', () => setShown({ viewer }));
      },
      (error) => isGone || setFailure(error),
    );
    return () => {
      isGone = true;
      watermark.remove();
      viewer.destroy();
    };
  }, [xml, type]);

  useEffect(() => {
    if (!shown || !sheet.current || width === 0) return;
    const canvas = shown.viewer.get<Canvas>('canvas');
    const { inner } = canvas.viewbox(false as never);
    const box = {
      x: inner.x - margin,
      y: inner.y - margin,
      width: inner.width + 2 * margin,
      height: inner.height + 4 * margin,
    };
    const scale = zoom * Math.max(smallestScale, Math.min(0.9, (width - 1) / box.width));
    Object.assign(sheet.current.style, { width: `${box.width * scale}px`, height: `${box.height * scale}px` });
    canvas.resized();
    canvas.viewbox(box);
  }, [shown, width, zoom]);

  const painted = JSON.stringify(marks);
  useEffect(() => shown && paint(shown.viewer, JSON.parse(painted)), [shown, painted]);

  // On a narrow screen, what matters may be far to the right.
  useEffect(() => {
    const box = sheet.current?.parentElement;
    const place = shown && width > 0 && (box?.querySelector('.is-stuck') ?? box?.querySelector('.is-active'));
    if (box && place) box.scrollLeft += place.getBoundingClientRect().left - box.getBoundingClientRect().left - margin;
  }, [shown, width]);

  const told = (look: string) =>
    marks
      .filter((mark) => mark.look === look)
      .map(({ elementId }) => elementId)
      .join(', ');
  return (
    <Stack gap={4}>
      {failure && <Failure error={new Error(`The model cannot be drawn: ${failure.message}`)} />}
      <div className="diagram" ref={frame} aria-busy={!failure && (!shown || width === 0)}>
        <figure
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
          tabIndex={0}
          aria-label={`Diagram. ${told('active') && `Waits at ${told('active')}.`} ${told('stuck') && `Stuck at ${told('stuck')}.`}`}
        >
          <div ref={sheet} style={{ height: 160, margin: 'auto' }} />
        </figure>
      </div>
      <Group gap="sm">
        {children}
        <ActionIcon.Group ml="auto">
          <ActionIcon variant="default" aria-label="Zoom out" disabled={zoom < 0.4} onClick={() => setZoom(zoom / 1.4)}>
            <ZoomOut size={15} />
          </ActionIcon>
          <ActionIcon variant="default" aria-label="Zoom in" disabled={zoom > 3} onClick={() => setZoom(zoom * 1.4)}>
            <ZoomIn size={15} />
          </ActionIcon>
        </ActionIcon.Group>
      </Group>
    </Stack>
  );
}

async function open(viewer: Viewer, xml: string, type: string): Promise<void> {
  await viewer.importXML(await withLayout(xml));
  type Drawn = { id: string; participants?: { processRef?: { id: string } }[] };
  const shows = ({ id, participants = [] }: Drawn) =>
    id === type || participants.some(({ processRef }) => processRef?.id === type);
  const diagrams: { id: string; plane: { bpmnElement?: Drawn } }[] = viewer.getDefinitions().diagrams;
  const own = diagrams.find(({ plane }) => plane.bpmnElement && shows(plane.bpmnElement));
  if (own && own !== diagrams[0]) await viewer.open(own.id);
}
