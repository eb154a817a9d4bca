import { defineConfig } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const chromium = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);

// The program is several times slower under ThreadSanitizer.
const patience = process.env.TSAN_OPTIONS ? 10 : 1;

export default defineConfig({
  testDir: "tests",
  outputDir: "../build/studio/test-results",
  // WebGL is drawn in software, on every core, so one page at a time is as fast as any more.
  workers: 1,
  timeout: 180_000 * patience,
  expect: { timeout: 30_000 * patience },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    viewport: { width: 1200, height: 720 },
    actionTimeout: 30_000 * patience,
    launchOptions: {
      executablePath: process.env.GAMBOL_CHROMIUM ?? chromium,
      args: [
        "--disable-background-networking",
        "--disable-quic",
        "--enable-unsafe-swiftshader",
        "--no-proxy-server",
        "--host-resolver-rules=MAP theatre.local 127.0.0.1",
      ],
    },
  },
});
