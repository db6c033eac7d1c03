// Where the picture is looked at from. A point of it is on the pane at `point * scale + (x, y)`.

import { clamp, type Rect, type Size } from "./geometry";

export interface Camera {
  x: number;
  y: number;
  scale: number;
}

export interface Subject {
  /** The whole picture. */
  bounds: Rect;
  /** What should be in view if there is room, and what must be. */
  surroundings: Rect;
  focus?: Rect;
}

/** Unless the reader asks, text is never made smaller than this, nor a small picture larger. */
const LEGIBLE = 0.86;
const LARGEST_UNASKED = 1.25;
const SMALLEST = 0.03;
const LARGEST = 5;

/** A scale that the reader chose, or the one that shows everything, or the one that suits the picture. */
export type Zoom = number | "fit" | "auto";

const fitting = (rect: Size, pane: Size) => Math.min(pane.width / rect.width, pane.height / rect.height);

/** The scale nearest to the one wanted at which the focus still fits the pane. */
export function allowed(scale: number, { focus }: Subject, pane: Size): number {
  return clamp(scale, SMALLEST, focus ? clamp(fitting(focus, pane), SMALLEST, LARGEST) : LARGEST);
}

export function following(subject: Subject, pane: Size, zoom: Zoom): Camera {
  const whole = Math.min(fitting(subject.bounds, pane), LARGEST_UNASKED);
  const scale = allowed(zoom === "fit" ? whole : zoom === "auto" ? Math.max(whole, LEGIBLE) : zoom, subject, pane);
  const along = (start: "x" | "y", length: "width" | "height") => {
    const room = pane[length] / scale;
    const { bounds, surroundings, focus = surroundings } = subject;
    const centring = (rect: Rect) => rect[start] + (rect[length] - room) / 2;
    if (bounds[length] <= room) return -centring(bounds) * scale;
    const wanted = centring(surroundings[length] <= room ? surroundings : focus);
    const withFocus = clamp(wanted, focus[start] + focus[length] - room, focus[start]);
    return -clamp(withFocus, bounds[start], bounds[start] + bounds[length] - room) * scale;
  };
  return { x: along("x", "width"), y: along("y", "height"), scale };
}

/** Zooms so that one point of the pane stays where it is. */
export function zoomedAbout(camera: Camera, scale: number, x: number, y: number): Camera {
  const factor = scale / camera.scale;
  return { x: x - (x - camera.x) * factor, y: y - (y - camera.y) * factor, scale };
}

/** Shifts a camera just enough for a rectangle to be whole on the pane. */
export function keepingInView({ x, y, scale }: Camera, rect: Rect, pane: Size): Camera {
  return {
    x: clamp(x, -rect.x * scale, pane.width - (rect.x + rect.width) * scale),
    y: clamp(y, -rect.y * scale, pane.height - (rect.y + rect.height) * scale),
    scale,
  };
}

export function isInView(camera: Camera, rect: Rect, pane: Size): boolean {
  const kept = keepingInView(camera, rect, pane);
  return Math.hypot(kept.x - camera.x, kept.y - camera.y) < 1;
}
