import { ComparisonView } from "./ComparisonView";
import type { Page } from "./data";
import { FigureView } from "./FigureView";
import { type SearchOptions, SearchView } from "./search/SearchView";
import "./styles/index.css";

/** Shows a page's data. The playground and `--format html` both come here. */
export function Viewer({ page, ...options }: { page: Page } & SearchOptions) {
  return (
    <div class="viewer">
      {page.type === "search" && <SearchView search={page} {...options} />}
      {page.type === "comparison" && <ComparisonView comparison={page} />}
      {page.type === "figure" && <FigureView figure={page} />}
    </div>
  );
}
