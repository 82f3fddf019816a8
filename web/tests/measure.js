// What a site downloads and how fast it answers, over a game of 60 plies, on loopback.
// Usage: node web/tests/measure.js SITE PACK [MILLISECONDS ADDED TO EACH REQUEST] [TIME TO THINK]

import { execFileSync } from "node:child_process";
import { MORRIS, host, launch } from "./harness.js";

const PLIES = 60;
const [site, pack, delay = "0", thinking = "1000"] = process.argv.slice(2);

/** @type {string[]} A random game in which every move keeps the draw. */
const game = [];
while (game.length < PLIES) {
  const answer = execFileSync(MORRIS, ["probe", "--json", "--db", pack, "--moves", game.join(" ")]);
  /** @type {{ move: string, outcome: string }[]} */
  const moves = JSON.parse(String(answer)).moves;
  const draws = moves.filter(({ outcome }) => outcome === "draw");
  game.push(draws[Math.floor(Math.random() * draws.length)].move);
}

const [server, browser] = await Promise.all([host(site, { delay: Number(delay) }), launch()]);
const page = await browser.newPage();
const megabytes = () => `${(server.sent.bytes / 1e6).toFixed(2)} MB in ${server.sent.requests} requests`;
await page.goto(server.address);
await page.waitForSelector("#board .chip");
console.log(`the first value: ${megabytes()}`);

/** @type {(step: string) => Promise<number>} From the click until the next position has its values. */
const timed = (step) =>
  new Promise((done) => {
    const [list, start] = [document.querySelector("#moves") ?? document.body, performance.now()];
    const watcher = new MutationObserver((changes) => {
      if (!changes.some((change) => change.oldValue === "true") || list.ariaBusy !== "false") return;
      watcher.disconnect();
      done(performance.now() - start);
    });
    watcher.observe(list, { attributeFilter: ["aria-busy"], attributeOldValue: true });
    /** @type {HTMLElement} */ (list.querySelector(`[data-move="${step}"]`)).click();
  });

const times = [];
for (const step of game.flatMap((move) => move.split(/(?=x)/))) {
  await page.waitForTimeout(Number(thinking));
  times.push(await page.evaluate(timed, step));
}
times.sort((a, b) => a - b);
console.log(`${PLIES} plies: ${megabytes()}; median ${times[times.length >> 1].toFixed(0)} ms, longest ${times.at(-1)?.toFixed(0)} ms`);
await browser.close();
server.stop();
