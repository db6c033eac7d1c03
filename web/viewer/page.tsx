// The script of the page that `--format html` writes.

import { render } from "preact";
import { useState } from "preact/hooks";
import { useTheme } from "./common/hooks";
import { type Page, readPage } from "./data";
import { Viewer } from "./Viewer";
import { LanguageContext } from "./words";

function Standalone({ page }: { page: Page }) {
  const [hidesFuture, setHidesFuture] = useState(false);
  useTheme();
  return (
    <LanguageContext.Provider value={document.documentElement.lang === "vi" ? "vi" : "en"}>
      <main class="standalone">
        <header>
          <h1>{page.problem}</h1>
          {page.type === "search" && <span class="chip">{page.strategy}</span>}
        </header>
        <Viewer page={page} hidesFuture={hidesFuture} onHideFuture={setHidesFuture} />
      </main>
    </LanguageContext.Provider>
  );
}

readPage(document.getElementById("data")?.textContent ?? "").then((page) => {
  render(<Standalone page={page} />, document.body.appendChild(document.createElement("div")));
});
