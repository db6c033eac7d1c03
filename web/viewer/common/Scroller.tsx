import type { ComponentChildren, Ref } from "preact";

interface Props {
  label: string;
  class?: string;
  element?: Ref<HTMLElement>;
  children: ComponentChildren;
}

/** A region that scrolls, also by keyboard. */
export function Scroller({ label, class: kind = "", element, children }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Without the focus, the keyboard could not scroll it.
    <section class={`scrolls ${kind}`} aria-label={label} tabIndex={0} ref={element}>
      {children}
    </section>
  );
}
