// Bundles the viewer for `--format html`. The result is committed, so that building the command needs only Rust.

import { build } from "esbuild";
import { BUNDLING, inWeb } from "./settings";

const GENERATED = "@generated from web/viewer by `npm run viewer`. Do not edit.";
const PREACT = "Includes Preact, copyright Jason Miller, under the MIT licence.";

await build({
  ...BUNDLING,
  entryPoints: [inWeb("viewer/page.tsx")],
  outfile: inWeb("../src/picture/page/viewer.min.js"),
  format: "iife",
  banner: { js: `/* ${GENERATED} ${PREACT} */`, css: `/* ${GENERATED} */` },
  lineLimit: 500,
});
