import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useTheme } from "../../viewer/common/hooks";
import { IconButton } from "../../viewer/common/IconButton";
import type { Language } from "../../viewer/words";
import { useLabels } from "../words";
import { recall, remember } from "../work/storage";

interface Props {
  language: Language;
  onLanguage(language: Language): void;
  children: ComponentChildren;
}

export function Header({ language, onLanguage, children }: Props) {
  const labels = useLabels();
  const [chosen, setChosen] = useState(() => (["light", "dark"] as const).find((theme) => theme === recall("theme")));
  const otherTheme = useTheme(chosen) === "dark" ? "light" : "dark";
  const otherLanguage = language === "vi" ? "en" : "vi";
  const switchTheme = () => {
    remember("theme", otherTheme);
    setChosen(otherTheme);
  };
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" width={26} height={26} />
        <span>spacec</span>
      </h1>
      {children}
      <button
        type="button"
        name="language"
        class="quiet"
        lang={otherLanguage}
        onClick={() => onLanguage(otherLanguage)}
      >
        <span class="long">{otherLanguage === "vi" ? "Tiếng Việt" : "English"}</span>
        <span class="short" aria-hidden="true">
          {otherLanguage.toUpperCase()}
        </span>
      </button>
      <IconButton
        icon={otherTheme === "dark" ? "moon" : "sun"}
        label={labels.themes[otherTheme]}
        onClick={switchTheme}
      />
    </header>
  );
}
