import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** A reference for an element, and its size, which is zero until it has been laid out. */
export function useSize<Target extends HTMLElement>() {
  const ref = useRef<Target>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, size] as const;
}

/** The elements that have a use of their own for any key, for the arrows, and for Space. */
const TYPED_IN = "input:not([type=range], [type=checkbox]), select, textarea, [contenteditable], dialog";
const STEERED = "input[type=range], .scrolls, [role=separator]";
const PRESSED = "button, a, summary, input[type=checkbox], .scrolls";

/** Binds keys, such as `End` or `Shift+ArrowUp`, wherever the element in focus has no use for them. */
export function useShortcuts(actions: Record<string, () => void>) {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const isNamed = event.key.length > 1;
      const action = latest.current[event.shiftKey && isNamed ? `Shift+${event.key}` : event.key];
      const owners = [TYPED_IN, ...(isNamed ? [STEERED] : event.key === " " ? [PRESSED] : [])].join();
      const isOwned = event.target instanceof Element && event.target.closest(owners);
      if (!action || isOwned || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, []);
}

export type Theme = "light" | "dark";

/** Colours the page as chosen, or else as the system is, and gives the theme in force. */
export function useTheme(chosen?: Theme): Theme {
  const [query] = useState(() => matchMedia("(prefers-color-scheme: dark)"));
  const [isDark, setDark] = useState(query.matches);
  useLayoutEffect(() => {
    query.onchange = () => setDark(query.matches);
  }, [query]);
  const theme = chosen ?? (isDark ? "dark" : "light");
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return theme;
}
