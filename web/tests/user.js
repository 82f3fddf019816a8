// A user at the page, and the small games that the tests play.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, describe } from "node:test";
import { fileURLToPath } from "node:url";
import { MORRIS, host, launch, serve } from "./harness.js";

export const scratch = mkdtempSync(join(tmpdir(), "morris-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const morris = (words, input) => String(execFileSync(MORRIS, words, { input, stdio: "pipe", maxBuffer: 1 << 28 }));

export const WASM = fileURLToPath(new URL("../../bindings/wasm/pkg", import.meta.url));

const made = new Map();

/** The folder, the pack and the site of a game. */
export function game(switches) {
  if (!made.has(switches)) {
    const [folder, pack, site] = ["", ".pack", "-site"].map((ending) => join(scratch, switches.replaceAll(" ", "") + ending));
    morris(["solve", ...switches.split(" "), "--db", folder]);
    morris(["pack", pack, "--db", folder, ...(switches.includes("--draw-after") ? ["--play"] : [])]);
    morris(["site", site, "--db", pack, "--tables", folder, "--wasm", WASM]);
    made.set(switches, { folder, pack, site });
  }
  return made.get(switches);
}

export const FIVE = "--stones 5 --draw-after 100";
export const FIGURE_9 = "@*******/********/OO@O**@*";

export const probe = (...words) => JSON.parse(morris(["probe", "--json", "--db", game(FIVE).folder, ...words]));
export const mistakesOf = (text) => JSON.parse(morris(["analyze", "-", "--json", "--db", game(FIVE).folder], text)).moves.filter(({ mistake }) => mistake);
export const query = (fields) => `?${new URLSearchParams(fields)}`;

/** The two ways to the page. */
const BACKENDS = {
  async "morris serve"(switches) {
    const { address, server } = await serve(game(switches).folder);
    return { address: `${address}/`, stop: () => server.kill() };
  },
  "a static site": (switches) => host(game(switches).site),
};

/** A new visitor. `errors` gathers what the page throws, and any request that leaves its address. */
export async function visit(browser, address, options) {
  return inTab(await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options }), address);
}

/** A new visitor with a small phone, who taps. */
export async function onPhone(browser, address) {
  const user = await visit(browser, address, { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });
  const tap = (selector) => user.page.tap(selector, { force: true }).then(user.settled);
  const isInView = async (selector) => {
    const box = await user.page.locator(selector).boundingBox();
    return box !== null && box.y >= -1 && box.y + box.height <= 641;
  };
  return { ...user, tap, isInView };
}

/** A visitor in one more tab. */
export async function inTab(context, address) {
  const [page, errors] = [await context.newPage(), []];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => request.url().replace("blob:", "").startsWith(address.replace(/games.*/, "")) || errors.push(request.url()));
  const settled = () => page.waitForFunction(() => document.body.ariaBusy === "false", null, { polling: 10 });
  const press = (selector) => page.click(selector, { force: true }).then(settled);
  return {
    page,
    address,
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
    line: () => new URL(page.url()).searchParams.get("moves") ?? "",
    async earlier() {
      await page.$eval("#archive", (list) => list.open || new Promise((done) => (list.addEventListener("toggle", done), (list.open = true))));
      await settled();
      return page.$$eval("#earlier .game", (buttons) => buttons.map((button) => button.innerText));
    },
    async pgn() {
      await press("#copy");
      return page.evaluate(() => navigator.clipboard.readText());
    },
  };
}

/**
 * Declares some tests for each backend. `onVisit` gets the new visitor of each test, at the open page.
 * `declare` gets a function that runs a part of a test against another game.
 */
export function onBothBackends(onVisit, declare) {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());
  for (const [name, start] of Object.entries(BACKENDS)) {
    describe(name, () => {
      let backend, user;
      before(async () => (backend = await start(FIVE)));
      after(() => backend.stop());
      beforeEach(async () => {
        onVisit((user = await visit(browser, backend.address, { viewport: { width: 1280, height: 1200 } })));
        await user.open();
      });
      afterEach(async () => {
        await user.page.context().close();
        assert.deepEqual(user.errors, []);
      });
      declare(async (switches, body) => {
        const other = await start(switches);
        const visitor = await visit(browser, other.address);
        await body(visitor).finally(other.stop);
        await visitor.page.context().close();
      });
    });
  }
}
