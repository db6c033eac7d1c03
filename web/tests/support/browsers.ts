import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer, { type Browser, type Viewport } from "puppeteer-core";

export const BROWSERS = ["chromium", "firefox"] as const;

export const SCREENS = {
  laptop: { width: 1366, height: 768 },
  projector: { width: 1024, height: 768 },
  phone: { width: 360, height: 740, hasTouch: true },
} satisfies Record<string, Viewport>;

const QUIET_CHROMIUM = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
];

/** Puppeteer's profile has turned off updates, telemetry and the like. These are the other background requests. */
const QUIET_FIREFOX = {
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "dom.push.connection.enabled": false,
  "browser.region.update.enabled": false,
  "browser.region.network.url": "",
  "media.gmp-manager.updateEnabled": false,
  "extensions.systemAddon.update.enabled": false,
};

export function launch(name: (typeof BROWSERS)[number]): Promise<Browser> {
  const patience = { timeout: 120_000 };
  if (name === "firefox") {
    const executablePath = onPath("firefox-esr", "firefox");
    return puppeteer.launch({ ...patience, browser: "firefox", executablePath, extraPrefsFirefox: QUIET_FIREFOX });
  }
  const args = [...QUIET_CHROMIUM, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  return puppeteer.launch({ ...patience, executablePath: onPath("chromium", "google-chrome"), args });
}

function onPath(...programs: string[]): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = programs.flatMap((program) => folders.map((folder) => join(folder, program))).find(existsSync);
  if (!found) throw new Error(`The tests need ${programs.join(" or ")} on the PATH.`);
  return found;
}
