import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { useShortcuts, useSize } from "../common/hooks";
import { IconButton } from "../common/IconButton";
import { useWords } from "../words";
import {
  allowed,
  type Camera,
  following,
  isInView,
  keepingInView,
  type Subject,
  type Zoom,
  zoomedAbout,
} from "./camera";
import { useGestures } from "./gestures";

const ZOOM_STEP = 1.3;
const PAN_STEP = 80;

interface Props {
  subject: Subject;
  initialZoom?: Zoom;
  children: ComponentChildren;
}

/** A pane on a picture. It follows each new subject, and in between goes where the reader moves it. */
export function Stage({ subject, initialZoom = "auto", children }: Props) {
  const words = useWords();
  const [ref, pane] = useSize<HTMLDivElement>();
  const [zoom, setZoom] = useState(initialZoom);
  const [moved, setMoved] = useState<{ subject: Subject; camera: Camera }>();
  const isMoved = moved?.subject === subject;
  // Two fingers send two events between renders, and the second must see what the first did.
  const camera = useRef<Camera>({ x: 0, y: 0, scale: 1 });
  camera.current = isMoved ? moved.camera : following(subject, pane, zoom);

  const moveTo = (next: Camera) => {
    camera.current = next;
    setMoved({ subject, camera: next });
  };
  const pan = (dx: number, dy: number) =>
    moveTo({ ...camera.current, x: camera.current.x + dx, y: camera.current.y + dy });
  const zoomAbout = (factor: number, x: number, y: number) => {
    const next = zoomedAbout(camera.current, allowed(camera.current.scale * factor, subject, pane), x, y);
    const { focus } = subject;
    setZoom(next.scale);
    moveTo(focus && isInView(camera.current, focus, pane) ? keepingInView(next, focus, pane) : next);
  };
  const zoomBy = (factor: number) => () => zoomAbout(factor, pane.width / 2, pane.height / 2);
  const toggleFit = () => {
    setZoom(zoom === "fit" && !isMoved ? initialZoom : "fit");
    setMoved(undefined);
  };
  const gestures = useGestures(({ x, y, factor, dx, dy }) => {
    if (factor !== 1) zoomAbout(factor, x, y);
    pan(dx, dy);
  });
  useShortcuts({
    "+": zoomBy(ZOOM_STEP),
    "=": zoomBy(ZOOM_STEP),
    "-": zoomBy(1 / ZOOM_STEP),
    "0": toggleFit,
    "Shift+ArrowLeft": () => pan(PAN_STEP, 0),
    "Shift+ArrowRight": () => pan(-PAN_STEP, 0),
    "Shift+ArrowUp": () => pan(0, PAN_STEP),
    "Shift+ArrowDown": () => pan(0, -PAN_STEP),
  });

  const { x, y, scale } = camera.current;
  return (
    <div class="stage">
      <div class="pane" ref={ref} {...gestures}>
        {pane.width > 0 && (
          <svg role="img" aria-label={words.picture}>
            <g class={isMoved ? "" : "glides"} style={{ transform: `translate(${x}px, ${y}px) scale(${scale})` }}>
              {children}
            </g>
          </svg>
        )}
      </div>
      <div class="zoom">
        <IconButton icon="plus" label={words.zoomIn} keys="+" onClick={zoomBy(ZOOM_STEP)} />
        <IconButton icon="minus" label={words.zoomOut} keys="−" onClick={zoomBy(1 / ZOOM_STEP)} />
        <IconButton icon="fit" label={words.fit} keys="0" onClick={toggleFit} />
      </div>
    </div>
  );
}
