import { Icon, type IconName } from "./Icon";

interface Props {
  icon: IconName;
  label: string;
  /** The shortcut, for the tooltip. */
  keys?: string;
  isPrimary?: boolean;
  /** Such a button keeps the focus, which a disabled one would lose. */
  isIdle?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, keys, isPrimary, isIdle, onClick }: Props) {
  return (
    <button
      type="button"
      class={isPrimary ? "square primary" : "square"}
      aria-label={label}
      aria-disabled={isIdle}
      title={keys ? `${label} (${keys})` : label}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
