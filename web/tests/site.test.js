// What only a static site does: reading a pack in pieces, keeping it, and doing without its host.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { host, launch } from "./harness.js";
import { FIVE, game, morris, scratch, visit } from "./user.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

async function hosted(context, options, site = game(FIVE).site) {
  const server = await host(site, options);
  const user = await visit(browser, server.address);
  context.after(() => user.page.context().close().then(server.stop));
  await user.open();
  return { server, user };
}

test("its values are those of probe", async (context) => {
  const { user } = await hosted(context);
  const db = ["--db", game(FIVE).folder];
  const probed = morris(["probe", "-", "--json", ...db], morris(["sample", "200", ...db])).trim().split("\n").map((line) => JSON.parse(line));
  for (const { moves } of probed) for (const move of moves) ["replies", "losing_replies"].forEach((field) => delete move[field]);
  const ask = async (fens) => Promise.all(fens.map(async (fen) => (await import("./backend.js")).ask("probe", { fen })));
  assert.deepEqual(await user.page.evaluate(ask, probed.map(({ fen }) => fen)), probed);
});

test("it keeps what it has read, and says so when the network fails", async (context) => {
  const { server, user } = await hosted(context);
  await user.click("a7 b6");
  await user.page.waitForTimeout(1000);
  const ranges = [];
  user.page.context().on("request", (request) => request.url().includes("/data/") && ranges.push(request.url()));
  await user.reload();
  assert.deepEqual([ranges, await user.count("#moves .chip")], [[], 22]);
  server.stop();
  await user.paste("OOO**O*O/@*****@*/****@*** w");
  assert.match(await user.text("#problem"), /The network failed/);
  await user.goBack();
  assert.equal(await user.moves(), "a7 b6");
});

test("once it is kept offline, it loads and plays without its host", async (context) => {
  const { server, user } = await hosted(context);
  await user.press("#keep");
  await user.page.waitForSelector("#keep >> text=Kept offline");
  server.stop();
  await user.open("?moves=a7+b6+d7+g7+a1+a4+d1+g1");
  await user.press("#program-white");
  assert.equal(await user.count("#history button"), 9);
  assert.ok((await user.count("#moves .chip")) > 0 && !(await user.page.isVisible("#problem")));
});

test("it says so when the host ignores ranges", async (context) => {
  const { user } = await hosted(context, { ranges: false });
  assert.match(await user.text("#host-notice"), /ignores range requests/);
  assert.equal(await user.count("#moves .chip"), 24);
});

test("it opens a pack from the disk, and refuses another file", async (context) => {
  const { user } = await hosted(context);
  await user.click("a7");
  await user.page.setInputFiles("#file", join(game(FIVE).folder, "3-3.wdl")).then(user.settled);
  assert.match(await user.text("#problem"), /3-3.wdl does not start as a pack/);
  await user.page.setInputFiles("#file", game("--stones 3").pack).then(user.settled);
  assert.match(await user.text("#white-player"), /3 in hand/);
  await user.goBack();
  await user.reload();
  await user.page.click("#archive summary");
  await user.page.waitForSelector('#earlier button:has-text("a7")');
});

test("site replaces an earlier site, and no other folder", () => {
  const [site, other] = ["again", "other"].map((name) => join(scratch, name));
  for (const switches of [FIVE, "--stones 3"]) morris(["site", site, "--db", game(switches).pack]);
  assert.equal(readdirSync(join(site, "data")).length, 1);
  mkdirSync(other);
  writeFileSync(join(other, "index.html"), "mine");
  assert.throws(() => morris(["site", other, "--db", game(FIVE).pack]), /has other files in it/);
  assert.ok(!existsSync(join(other, "app.js")));
});

test("the package's example answers in Node", () => {
  const example = fileURLToPath(new URL("../../bindings/wasm/example.js", import.meta.url));
  const { outcome, moves } = JSON.parse(morris(["probe", "--json", "--moves", "a7 b6 d7 d6", "--db", game(FIVE).folder]));
  const lines = [`white to move: ${outcome}`, ...moves.map(({ move, outcome }) => `${move} ${outcome}`), ""];
  assert.equal(String(execFileSync(process.execPath, [example, game(FIVE).pack, "a7 b6 d7 d6"])), lines.join("\n"));
});

test("the example of the docs runs, and a win whose counter has run out is a draw", async (context) => {
  const { user } = await hosted(context);
  const docs = readFileSync(new URL("../../docs/library.md", import.meta.url), "utf8");
  const example = docs.match(/```js\nimport .*\n([^]*?)```/)[1];
  const outcomes = await user.page.evaluate(async ([example, pack]) => {
    const file = await (await fetch(`data:;base64,${pack}`)).blob();
    const run = new (async () => {}).constructor("Morris", "file", `${example}\nreturn [morris, outcome, moves.length, typeof reply];`);
    const [morris, ...results] = await run((await import("./morris.js")).Morris, file);
    const at = async (counter) => (await morris.probe({ fen: `@@******/*****@**/OO*O**** w m s 3 0 3 0 0 0 ${counter} 1` })).outcome;
    return [...results, await at(99), await at(100)];
  }, [example, readFileSync(game(FIVE).pack, "base64")]);
  assert.deepEqual(outcomes, ["draw", 22, "string", "win", "draw"]);
});
