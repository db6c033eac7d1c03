import { execFileSync } from "node:child_process";
import { inWeb } from "./settings";

const TARGET = "wasm32-unknown-unknown";
/** A link's problem must not take the tab's memory even where it outruns the library's own limit. */
const MOST_MEMORY = 1 << 30;
const STACK = 8 << 20;

/** Compiles the command, and writes it, compressed, with its JavaScript glue into `wasm/`. */
export function buildWasm() {
  const cargo = (command: string, line: string, ...rest: string[]) => {
    const shared = ["--locked", "--target-dir", "target/wasm"];
    execFileSync("cargo", [command, ...shared, ...line.split(" "), "--", ...rest], {
      cwd: inWeb(".."),
      stdio: "inherit",
    });
  };
  const linking = [`-Clink-arg=--max-memory=${MOST_MEMORY}`, `-Clink-arg=-zstack-size=${STACK}`];
  cargo("rustc", `-p spacec-web --profile web --target ${TARGET}`, ...linking);
  cargo("run", "-p spacec-bindgen --profile tool", `target/wasm/${TARGET}/web/spacec_web.wasm`, "web/wasm");
  execFileSync("xz", ["--force", "--keep", "--extreme", "--check=crc32", inWeb("wasm/spacec_bg.wasm")], {
    stdio: "inherit",
  });
}
