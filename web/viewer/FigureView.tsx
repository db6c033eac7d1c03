import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Figure } from "./data";
import { Stage } from "./picture/Stage";

/** A finished picture, to pan and zoom. */
export function FigureView({ figure }: { figure: Figure }) {
  const { svg, subject } = useMemo(() => {
    const svg = new DOMParser().parseFromString(figure.svg, "image/svg+xml").documentElement;
    const bounds = { x: 0, y: 0, width: Number(svg.getAttribute("width")), height: Number(svg.getAttribute("height")) };
    return { svg, subject: { bounds, surroundings: bounds } };
  }, [figure]);
  return (
    <div class="picture">
      <Stage subject={subject} initialZoom="fit">
        <Adopted element={svg} />
      </Stage>
    </div>
  );
}

function Adopted({ element }: { element: Element }) {
  const group = useRef<SVGGElement>(null);
  useLayoutEffect(() => group.current?.replaceChildren(element), [element]);
  return <g ref={group} />;
}
