// A visitor's main paths through a static site, in each browser and on each kind of host.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { By } from "selenium-webdriver";
import { BROWSERS } from "./browsers.js";
import { host } from "./harness.js";
import { FIVE, game, mistakesOf, probe, query } from "./user.js";

const HOSTS = {
  "ignores ranges": { place: "/" },
  "compresses everything": { place: "/", compresses: true },
  "answers a missing file with its index page": { place: "/", fallsBack: true },
  "has the site under a path": { place: "/games/morris/" },
};
const MOVING = "OOO**O*O/@*****@*/****@*** w";

for (const [name, start] of Object.entries(BROWSERS)) {
  describe(name, () => {
    let driver, stop;
    before(async () => ({ driver, stop } = await start()));
    after(() => stop());

    const all = (selector) => driver.findElements(By.css(selector));
    const text = (selector) => driver.executeScript((own) => document.querySelector(own).textContent, selector);
    const until = (condition) => driver.wait(condition, 60_000, undefined, 10);
    const settled = () => until(async () => (await all('body[aria-busy="false"]')).length > 0);
    const press = (selector) => driver.findElement(By.css(selector)).click().then(settled);
    const open = (address) => driver.get(address).then(settled);
    // The address may lag, since WebKit refuses a burst of changes to it. The stored game does not.
    const stored = () => driver.executeScript(() => Object.values(localStorage).map((entry) => JSON.parse(entry)).find(({ mode }) => mode.name === "play"));
    const line = async () => (await stored())?.line ?? "";

    async function hosted(context, manners) {
      const server = await host(game(FIVE).site, manners);
      context.after(server.stop);
      return server;
    }

    /** Makes the worst move each time, and returns the number of mistakes among them. */
    async function playToTheEnd() {
      await driver.executeScript(() => localStorage.clear());
      await press("#show-play");
      await press('#level [value="10"]');
      while ((await text("#verdict")) === "Your turn") {
        for (const point of probe("--moves", await line()).moves.at(-1).move.split(/[-x]/)) await press(`[data-point=${point}]`);
      }
      const { outcome, moves } = probe("--moves", await line());
      assert.deepEqual([await text("#verdict"), moves], [outcome === "draw" ? "A draw" : "morris wins", []]);
      const mistakes = mistakesOf(await line());
      assert.equal((await stored()).mode.level, 10);
      assert.deepEqual(mistakes.filter(({ turn }) => turn !== "white"), [], await line());
      return mistakes.length;
    }

    for (const [kind, manners] of Object.entries(HOSTS)) {
      test(`plays a whole game and analyses it, on a host that ${kind}`, async (context) => {
        await open((await hosted(context, manners)).address);
        assert.equal((await all("#board .chip")).length, 24);
        const mistakes = await playToTheEnd();
        await press("#review");
        assert.match(await text("#summary"), new RegExp(`^${mistakes || "No"} mistake`));
      });

      test(`recovers from a piece that fails, on a host that ${kind}`, async (context) => {
        const server = await hosted(context, manners);
        await open(server.address);
        const [fault, cause] = manners.fallsBack ? [Buffer.from("<!doctype html>"), /sends something else/] : [503, /answers 503/];
        server.manners.fault = (file) => (file.startsWith("data/") ? fault : undefined);
        await open(server.address + query({ fen: MOVING }));
        assert.match(await text("#problem"), cause);
        assert.equal((await all(".chip")).length, 0);
        server.manners.fault = undefined;
        await press("#retry");
        assert.match(await text("#verdict"), new RegExp({ win: "wins", draw: "draws", loss: "loses" }[probe(MOVING).outcome]));
      });

      // WebKit can be driven only in a private window, which keeps nothing.
      if (name === "WebKit") continue;
      test(`plays offline, from a host that ${kind}`, async (context) => {
        const server = await hosted(context, manners);
        await open(server.address);
        await press("#keep");
        await until(async () => (await text("#keep")) === "Kept offline");
        server.stop();
        await open(`${server.address}?moves=a7`);
        assert.match(await text("#pack-status"), /works without a network/);
        await playToTheEnd();
      });
    }
  });
}
