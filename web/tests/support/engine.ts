import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import type { Page } from "puppeteer-core";
import { inWeb } from "../../build/settings";
import { workerScript } from "../../build/worker";

/** Gives a function that runs a command line in the playground's worker, on the files of a folder. */
export async function engineIn(page: Page): Promise<(line: string, folder: string) => Promise<string>> {
  const define = { WORKER_SCRIPT: JSON.stringify(await workerScript()) };
  const entryPoints = [inWeb("playground/engine/job.ts")];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, globalName: "engine", define });
  await page.evaluate(`${outputFiles[0]?.text}; window.Job = engine.Job; 0`);
  return async (line, folder) => {
    const names = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? [entry.name] : []));
    const bytesOf = (name: string) => `new Uint8Array([${readFileSync(join(folder, name)).join()}])`;
    const files = names
      .filter((name) => !name.endsWith(".space") || line.includes(name))
      .map((name) => `${JSON.stringify(name)}: ${bytesOf(name)}`);
    const command = `{ method: "execute", arguments: ${JSON.stringify(line.split(" "))}, files: { ${files.join()} } }`;
    return String(await page.evaluate(`new Job(${command}).reply.then((reply) => reply.out ?? JSON.stringify(reply))`));
  };
}
