// What a site of the standard game downloads and how fast it answers, in Chromium on loopback.
// Usage: node web/tests/measure.js SITE TABLES [MILLISECONDS ADDED TO EACH REQUEST] [TIME TO THINK] [LEVEL]

import { execFileSync } from "node:child_process";
import { MORRIS, host, launch } from "./harness.js";

/** @import { Page } from "playwright-core" */

const PLIES = 60;
/** The last placements after this opening are among the hardest for a pack. */
const HARD = "b4 d2 d6 e3 f4 b6 c5 d1 d3 d5 g1";
/** The user's side in each game, the moves that are given, and the user's first. */
const GAMES = [["black", HARD, "g4"], ["white", ""], ["black", ""], ["white", ""], ["black", ""]];

const [site, tables, delay = "50", thinking = "300", level = "10"] = process.argv.slice(2);
const browser = await launch();

/** @type {(query: Record<string, string>, body: (page: Page) => Promise<string>) => Promise<void>} As a visitor who has nothing stored. */
async function visit(query, body) {
  const [server, page] = await Promise.all([host(site, { delay: Number(delay) }), browser.newPage()]);
  await page.goto(`${server.address}?${new URLSearchParams(query)}`);
  console.log(`${await body(page)}; ${(server.sent.bytes / 1e6).toFixed(2)} MB in ${server.sent.names.length} requests`);
  await page.close().then(server.stop);
}

/** @type {(page: Page) => Promise<unknown>} */
const settled = (page) => page.waitForSelector('body[aria-busy="false"]', { timeout: 120_000 });

/** @type {(page: Page, move: string, until?: string) => Promise<number>} From the move's last click until the page shows something. */
async function timed(page, move, until = 'body[aria-busy="false"]') {
  const points = move.split(/[-x]/);
  for (const point of points.slice(0, -1)) await page.click(`[data-point=${point}]`).then(() => page.waitForTimeout(100));
  return page.evaluate(
    ([point, until]) =>
      new Promise((done) => {
        const [start, before] = [performance.now(), location.href];
        const watcher = new MutationObserver(() => {
          if (location.href === before || !document.querySelector(until)) return;
          watcher.disconnect();
          done(performance.now() - start);
        });
        watcher.observe(document.body, { attributes: true, childList: true, subtree: true });
        /** @type {HTMLElement} */ (document.querySelector(`[data-point=${point}]`)).click();
      }),
    [points[points.length - 1], until],
  );
}

/** @type {(moves: string) => string | undefined} A random move that keeps the outcome, and does not end the game. */
function soundMove(moves) {
  /** @type {{ outcome: string, moves: { move: string, outcome: string, repetition?: boolean }[] }} */
  const answer = JSON.parse(String(execFileSync(MORRIS, ["probe", "--json", "--db", tables, "--moves", moves])));
  const sound = answer.moves.filter(({ outcome }) => outcome === answer.outcome);
  const fresh = sound.filter(({ repetition }) => !repetition);
  return (fresh[Math.floor(Math.random() * fresh.length)] ?? sound[0])?.move;
}

/** @type {(times: number[]) => string} */
function spread(times) {
  const sorted = times.toSorted((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1].toFixed(0)} ms, longest ${sorted.at(-1)?.toFixed(0)} ms`;
}

await visit({}, (page) => page.waitForSelector("#board .chip").then(() => "the first value"));

for (const [play, moves, first] of GAMES) {
  await visit({ moves, play, level }, async (page) => {
    const line = () => new URL(page.url()).searchParams.get("moves") ?? "";
    const times = [];
    await settled(page);
    for (let /** @type {string | undefined} */ move = first ?? soundMove(line()); move && line().split(" ").length < PLIES; move = soundMove(line())) {
      await page.waitForTimeout(Number(thinking));
      times.push(await timed(page, move));
    }
    return `${line().split(" ").length} plies as ${play}, from a move to its reply: ${spread(times)}`;
  });
}

await visit({ moves: HARD }, async (page) => {
  const times = [];
  await settled(page);
  for (let [move, line] = ["g4", HARD]; line.split(" ").length < PLIES; move = line.endsWith("g1 g4") ? "d7" : String(soundMove(line))) {
    await page.waitForTimeout(Number(thinking));
    times.push(await timed(page, move, '#moves[aria-busy="false"] .chip'));
    line += ` ${move}`;
  }
  return `${PLIES} plies of analysis, from a move to the next values: ${spread(times)}`;
});
await browser.close();
