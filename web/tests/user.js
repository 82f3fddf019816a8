// A user at the page, and the small games that the tests play.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MORRIS, host, serve } from "./harness.js";

export const scratch = mkdtempSync(join(tmpdir(), "morris-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const morris = (words, input) => String(execFileSync(MORRIS, words, { input, stdio: "pipe", maxBuffer: 1 << 28 }));

const made = new Map();

/** The folder, the pack and the site of a game. */
export function game(switches) {
  if (!made.has(switches)) {
    const [folder, pack, site] = ["", ".pack", "-site"].map((ending) => join(scratch, switches.replaceAll(" ", "") + ending));
    morris(["solve", ...switches.split(" "), "--db", folder]);
    morris(["pack", pack, "--db", folder, ...(switches.includes("--draw-after") ? ["--play"] : [])]);
    morris(["site", site, "--db", pack, "--tables", folder]);
    made.set(switches, { folder, pack, site });
  }
  return made.get(switches);
}

export const FIVE = "--stones 5 --draw-after 100";

/** The two ways to the page. */
export const BACKENDS = {
  async "morris serve"(switches) {
    const { address, server } = await serve(game(switches).folder);
    return { address: `${address}/`, stop: () => server.kill() };
  },
  "a static site": (switches) => host(game(switches).site),
};

/** A new visitor. `errors` gathers what the page throws, and any request that leaves its address. */
export async function visit(browser, address, options) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  const [page, errors] = [await context.newPage(), []];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => request.url().replace("blob:", "").startsWith(address.replace(/games.*/, "")) || errors.push(request.url()));
  const settled = () => page.waitForFunction(() => document.body.ariaBusy === "false", null, { polling: 10 });
  const press = (selector) => page.click(selector, { force: true }).then(settled);
  return {
    page,
    errors,
    settled,
    press,
    open: (query = "") => page.goto(address + query).then(settled),
    reload: () => page.reload().then(settled),
    async goBack() {
      await page.goBack();
      await page.evaluate(() => new Promise(requestAnimationFrame));
      await settled();
    },
    key: (key) => page.keyboard.press(key).then(settled),
    text: (selector) => page.innerText(selector),
    count: (selector) => page.locator(selector).count(),
    fen: () => page.inputValue("#fen"),
    label: (point) => page.getAttribute(`[data-point=${point}]`, "aria-label"),
    moves: () => page.$$eval("#history button", (buttons) => buttons.map((button) => button.lastChild.textContent.replaceAll("?", "")).join(" ")),
    async click(points) {
      for (const point of points.split(" ")) await press(`[data-point=${point}]`);
    },
    async paste(text) {
      await page.fill("#pasted", text);
      await press("#load");
    },
    async pgn() {
      await press("#copy");
      return page.evaluate(() => navigator.clipboard.readText());
    },
  };
}
