// Asks `morris serve` for random positions from 16 clients for 30 s, on loopback.
// Usage: node web/tests/load.js [FOLDER]

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { MORRIS, serve } from "./harness.js";

const CLIENTS = 16;
const SECONDS = 30;
const POSITIONS = 100_000;

const folder = process.argv[2] ?? "databases";
const sample = execFileSync(MORRIS, ["sample", String(POSITIONS), "--db", folder], { maxBuffer: 1 << 28 });
const positions = String(sample).trim().split("\n").slice(1).map((row) => row.split(",")[0]);
const { address, server } = await serve(folder);

/** @type {number[]} */
const times = [];
let [asked, failures] = [0, 0];
const usedBefore = process.cpuUsage();
const end = performance.now() + 1000 * SECONDS;

/** @returns {Promise<void>} */
async function client() {
  for (let start = performance.now(); start < end; start = performance.now()) {
    const query = new URLSearchParams({ fen: positions[asked++ % positions.length] });
    const answer = await fetch(`${address}/api/probe?${query}`).then((response) => response.json(), () => ({}));
    times.push(performance.now() - start);
    if (!answer.outcome) failures += 1;
  }
}
await Promise.all(Array.from({ length: CLIENTS }, client));

times.sort((a, b) => a - b);
console.log(`${times.length} requests, ${failures} failed`);
for (const percent of [50, 99]) {
  console.log(`${percent}th percentile: ${times[Math.floor((times.length * percent) / 100)].toFixed(1)} ms`);
}
// The clients are one thread, so near a whole core they are the limit, and the server is not.
const { user, system } = process.cpuUsage(usedBefore);
console.log(`The clients used ${((user + system) / 1e6 / SECONDS).toFixed(2)} cores.`);
// Linux tells how much memory the server holds.
const status = `/proc/${server.pid}/status`;
if (existsSync(status)) console.log(readFileSync(status, "utf8").match(/^VmHWM.*$/gm)?.join("\n"));
server.kill();
process.exitCode = failures > 0 ? 1 : 0;
