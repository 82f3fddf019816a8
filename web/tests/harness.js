// Starts `morris serve`, static hosts of several kinds, and a headless Chromium.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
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
 * How a host behaves. None of them answers range requests. A test may change it at any time.
 * @typedef {object} Manners
 * @property {string} [folder]
 * @property {string} [place] The path that the folder is under.
 * @property {number} [delay] Added to each request, in milliseconds.
 * @property {boolean} [compresses] Whether it compresses every file.
 * @property {boolean} [fallsBack] Whether it answers a missing file with the index page.
 * @property {number} [age] How long browsers may use their copies unasked, in seconds.
 * @property {boolean} [refusesFolder] Whether it answers the folder's own address with 403.
 * @property {boolean} [widensScope] Whether it lets a service worker answer for addresses above its own folder.
 * @property {number} [retryAfter] The seconds that it asks to wait after a fault's status.
 * @property {(name: string) => number | Buffer | "stall" | undefined} [fault] A status or other bytes in place of a file.
 */

/**
 * Hosts a folder's files on a free port of the loopback interface, over HTTP/1.1.
 * @param {string} folder
 * @param {Manners} [options]
 */
export async function host(folder, options) {
  const manners = { folder, place: "/games/morris/", ...options };
  const sent = { bytes: 0, names: /** @type {string[]} */ ([]) };
  const server = createServer(async (request, response) => {
    if (manners.delay) await new Promise((done) => setTimeout(done, manners.delay));
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    let name = pathname.slice(manners.place.length) || "index.html";
    const fault = manners.refusesFolder && pathname === manners.place ? 403 : manners.fault?.(name);
    if (manners.retryAfter) response.setHeader("retry-after", manners.retryAfter);
    if (manners.widensScope) response.setHeader("service-worker-allowed", "/");
    if (fault === "stall") return;
    if (typeof fault === "number") return void response.writeHead(fault).end("Not now");
    if (!pathname.startsWith(manners.place) || !existsSync(join(manners.folder, name))) {
      if (!manners.fallsBack) return void response.writeHead(404).end();
      name = "index.html";
    }
    const plain = fault ?? readFileSync(join(manners.folder, name));
    const bytes = manners.compresses ? gzipSync(plain, { level: 1 }) : plain;
    if (manners.compresses) response.setHeader("content-encoding", "gzip");
    if (manners.age) response.setHeader("cache-control", `max-age=${manners.age}`);
    response.writeHead(200, { "content-type": TYPES[String(bytes.subarray(0, 2)) === "<!" ? ".html" : extname(name)] ?? "application/octet-stream", "content-length": bytes.length }).end(bytes);
    sent.bytes += bytes.length;
    sent.names.push(name);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    address: `http://127.0.0.1:${port}${manners.place}`,
    manners,
    sent,
    stop: () => server.close().closeAllConnections(),
    start: () => once(server.listen(port, "127.0.0.1"), "listening"),
  };
}

/** @type {(setting: string, ...names: string[]) => string} A program, from a setting or else from the PATH. */
export function program(setting, ...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = process.env[setting] ?? names.flatMap((name) => folders.map((folder) => join(folder, name))).find((own) => existsSync(own));
  if (!path) throw new Error(`install ${names[0]}, or set ${setting} to its path`);
  return path;
}

export const chromiumPath = () => program("CHROMIUM", "chromium", "chromium-browser", "google-chrome");

/** @returns {Promise<import("playwright-core").Browser>} */
export const launch = () => chromium.launch({ executablePath: chromiumPath(), args: ["--disable-gpu", "--disable-quic"] });
