// Builds the playground into `dist/`. With `--skip-wasm` it uses the module of the last build.

import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { type BuildOptions, build } from "esbuild";
import { BUNDLING, inWeb } from "./settings";
import { buildWasm } from "./wasm";
import { workerScript } from "./worker";

const LARGEST_COMPRESSED = 2_000_000;

function exampleFiles(): Record<string, string> {
  const paths = readdirSync(inWeb("../examples"), { recursive: true, encoding: "utf8" }).map((path) =>
    path.replaceAll("\\", "/"),
  );
  const wanted = paths.filter((path) => /\.(?!rs$|md$)\w+$/.test(path)).sort();
  return Object.fromEntries(wanted.map((path) => [path, readFileSync(inWeb(`../examples/${path}`), "utf8")]));
}

/** The `constants` are those that `playground/built.d.ts` declares. */
function bundle(entry: string, constants: Record<string, unknown>, options: BuildOptions = {}) {
  const define = Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]));
  return build({ ...BUNDLING, entryPoints: [inWeb(`playground/${entry}`)], outdir: inWeb("dist"), define, ...options });
}

if (!process.argv.includes("--skip-wasm")) buildWasm();
rmSync(inWeb("dist"), { recursive: true, force: true });
mkdirSync(inWeb("dist"));
copyFileSync(inWeb("wasm/spacec_bg.wasm.xz"), inWeb("dist/spacec.wasm.xz"));
for (const file of ["index.html", "icon.svg"]) copyFileSync(inWeb(`playground/${file}`), inWeb(`dist/${file}`));

const constants = { WORKER_SCRIPT: await workerScript(), EXAMPLE_FILES: exampleFiles() };
const banner = {
  js: "/* Includes Preact (Jason Miller), CodeMirror (Marijn Haverbeke and others) and xz-decompress (Steve Sanderson and others), under the MIT licence. */",
};
await bundle("main.tsx", constants, { format: "esm", banner });

const files = readdirSync(inWeb("dist")).sort();
const contents = files.map((file) => readFileSync(inWeb(`dist/${file}`)));
const version = createHash("sha256").update(Buffer.concat(contents)).digest("hex");
await bundle("offline.ts", { SITE: { files: ["./", ...files], version } });

const size = contents.reduce((sum, bytes) => sum + gzipSync(bytes).length, 0);
console.log(`The site is in dist/, and has ${size.toLocaleString("en")} bytes when compressed.`);
if (size > LARGEST_COMPRESSED) throw new Error(`The site may have at most ${LARGEST_COMPRESSED} bytes.`);
