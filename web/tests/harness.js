// Starts `morris serve`, a plain static host and a headless Chromium.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream, existsSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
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

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };

/**
 * Hosts a folder's files under a sub-path, on a free port of the loopback interface.
 * @param {string} folder
 * @param {{ ranges?: boolean, delay?: number }} [options] The delay is added to each request, in milliseconds.
 * @returns {Promise<{ address: string, sent: { bytes: number, requests: number }, stop: () => void }>}
 */
export async function host(folder, { ranges = true, delay = 0 } = {}) {
  const [place, sent] = ["/games/morris/", { bytes: 0, requests: 0 }];
  const server = createServer(async (request, response) => {
    if (delay > 0) await new Promise((done) => setTimeout(done, delay));
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const file = join(folder, pathname.slice(place.length) || "index.html");
    if (!pathname.startsWith(place) || !existsSync(file)) return void response.writeHead(404).end();
    const [{ size }, range] = [statSync(file), ranges && request.headers.range?.match(/^bytes=(\d+)-(\d+)$/)];
    const [start, end] = range ? [Number(range[1]), Math.min(Number(range[2]), size - 1)] : [0, size - 1];
    if (range) response.setHeader("content-range", `bytes ${start}-${end}/${size}`);
    response.writeHead(range ? 206 : 200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream", "content-length": end + 1 - start });
    Object.assign(sent, { bytes: sent.bytes + end + 1 - start, requests: sent.requests + 1 });
    createReadStream(file, { start, end }).pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { address: `http://127.0.0.1:${port}${place}`, sent, stop: () => server.close().closeAllConnections() };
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
