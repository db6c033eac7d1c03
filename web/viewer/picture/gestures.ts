import { useRef } from "preact/hooks";

/** A drag, a pinch or a turn of the wheel: a zoom about a point of the pane, and then a shift. */
export interface Gesture {
  x: number;
  y: number;
  factor: number;
  dx: number;
  dy: number;
}

/** A pointer that moves less than this is a click. */
const SLOP = 4;

/** The event handlers of a pane that can be dragged and pinched. */
export function useGestures(onGesture: (gesture: Gesture) => void) {
  const pointers = useRef(new Map<number, [x: number, y: number]>()).current;

  const within = (event: MouseEvent): [number, number] => {
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const grip = () => {
    const [[x, y] = [0, 0], [otherX, otherY] = [x, y]] = pointers.values();
    return { x: (x + otherX) / 2, y: (y + otherY) / 2, spread: Math.hypot(x - otherX, y - otherY) };
  };
  const release = (event: PointerEvent) => pointers.delete(event.pointerId);

  return {
    onPointerDown: (event: PointerEvent) => event.button === 0 && pointers.set(event.pointerId, within(event)),
    onPointerUp: release,
    onPointerCancel: release,
    onPointerLeave: release,
    onPointerMove(event: PointerEvent) {
      const pane = event.currentTarget as Element;
      const from = pointers.get(event.pointerId);
      const to = within(event);
      if (!from) return;
      if (!pane.hasPointerCapture(event.pointerId) && Math.hypot(to[0] - from[0], to[1] - from[1]) < SLOP) return;
      pane.setPointerCapture(event.pointerId);
      const before = grip();
      pointers.set(event.pointerId, to);
      const after = grip();
      const factor = before.spread && after.spread ? after.spread / before.spread : 1;
      onGesture({ x: before.x, y: before.y, factor, dx: after.x - before.x, dy: after.y - before.y });
    },
    onWheel(event: WheelEvent) {
      event.preventDefault();
      const [x, y] = within(event);
      // A touchpad sends a pinch as small turns of the wheel with Ctrl held.
      onGesture({ x, y, factor: Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 500)), dx: 0, dy: 0 });
    },
  };
}
