import { render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { IconButton } from "../viewer/common/IconButton";
import { type Language, LanguageContext } from "../viewer/words";
import { Workbench } from "./Workbench";
import { LABELS, type Notice } from "./words";
import { recall, remember } from "./work/storage";
import { useWork } from "./work/useWork";
import "./styles/index.css";

const firstLanguage = (): Language => ((recall("language") ?? navigator.language).startsWith("vi") ? "vi" : "en");
const carriesFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;

function Playground() {
  const [language, setLanguage] = useState(firstLanguage);
  const [notice, setNotice] = useState<Notice>();
  const [isDragging, setDragging] = useState(false);
  const { work, ...handling } = useWork(language, setNotice);
  const labels = LABELS[language];
  useLayoutEffect(() => {
    document.documentElement.lang = language;
    document.title = `${work?.name ?? ""} · ${labels.title}`;
  });
  useLayoutEffect(() => {
    document.ondragover = (event) => {
      if (carriesFiles(event)) event.preventDefault();
      setDragging(carriesFiles(event));
    };
    document.ondragleave = (event) => void (event.relatedTarget || setDragging(false));
    document.ondrop = (event) => {
      setDragging(false);
      if (!carriesFiles(event)) return;
      event.preventDefault();
      handling.addFiles([...(event.dataTransfer?.files ?? [])]);
    };
  });

  const switchLanguage = (next: Language) => {
    remember("language", next);
    setLanguage(next);
  };
  return (
    <LanguageContext.Provider value={language}>
      {work && (
        <Workbench work={work} {...handling} language={language} onLanguage={switchLanguage} notify={setNotice} />
      )}
      {isDragging && <p class="drop">{labels.addFileHint}</p>}
      {notice && (
        <div class="notice" role="alert">
          {labels.notices[notice]}
          <IconButton icon="close" label={labels.close} onClick={() => setNotice(undefined)} />
        </div>
      )}
    </LanguageContext.Provider>
  );
}

render(<Playground />, document.body.appendChild(document.createElement("main")));
// Without it the playground still works, only not offline.
navigator.serviceWorker?.register("offline.js").catch(() => {});
