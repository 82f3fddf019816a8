// Starts `morris serve` and a headless Chromium.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** The program under test. */
export const MORRIS = process.env.MORRIS ?? fileURLToPath(new URL("../../target/release/morris", import.meta.url));

/**
 * Serves a folder on a free port of the loopback interface.
 * @param {string} folder
 * @returns {Promise<{ address: string, server: import("node:child_process").ChildProcess }>}
 */
export async function serve(folder) {
  const server = spawn(MORRIS, ["serve", "--port", "0", "--db", folder], { stdio: ["ignore", "pipe", "inherit"] });
  for await (const address of createInterface(server.stdout)) return { address, server };
  throw new Error("morris serve ended without printing its address");
}

/** @returns {Promise<import("playwright-core").Browser>} */
export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
  const executablePath = process.env.CHROMIUM ?? onPath;
  if (!executablePath) throw new Error("install Chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
