import { clamp } from "../picture/geometry";

const KEY_STEPS: Record<string, number> = { ArrowLeft: -5, ArrowUp: -5, ArrowRight: 5, ArrowDown: 5 };

interface Props {
  label: string;
  isVertical?: boolean;
  /** The share of the parent element that lies before the splitter, in per cent. */
  share: number;
  onChange(share: number): void;
}

/** The border between two panels, which can be dragged or moved with the arrows. */
export function Splitter({ label, isVertical, share, onChange }: Props) {
  const change = (share: number) => onChange(clamp(Math.round(share), 15, 85));
  const drag = (event: PointerEvent) => {
    const splitter = event.currentTarget as Element;
    const whole = splitter.parentElement?.getBoundingClientRect();
    if (!whole || !splitter.hasPointerCapture(event.pointerId)) return;
    change(100 * (isVertical ? (event.clientX - whole.x) / whole.width : (event.clientY - whole.y) / whole.height));
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: A rule cannot be moved.
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={isVertical ? "vertical" : "horizontal"}
      aria-valuenow={share}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onKeyDown={(event) => change(share + (KEY_STEPS[event.key] ?? 0))}
    />
  );
}
