import { fileURLToPath } from "node:url";
import type { BuildOptions } from "esbuild";

export const inWeb = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const BUNDLING: BuildOptions = {
  bundle: true,
  minify: true,
  charset: "utf8",
  target: ["chrome110", "firefox115", "safari16.4"],
  logLevel: "warning",
};
