import { build } from "esbuild";
import { BUNDLING, inWeb } from "./settings";

export async function workerScript(): Promise<string> {
  // The worker is given its module, so the glue never looks for it beside its own address.
  const define = { "import.meta.url": '""' };
  const { outputFiles } = await build({
    ...BUNDLING,
    entryPoints: [inWeb("playground/engine/worker.ts")],
    write: false,
    define,
  });
  return outputFiles.map((file) => file.text).join("");
}
