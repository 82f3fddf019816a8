// What only a static site does: reading a pack in pieces, keeping it, and doing without its host.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { host, launch } from "./harness.js";
import { FIVE, WASM, game, inTab, mistakesOf, morris, onPhone, probe, query, scratch, visit } from "./user.js";

const MOVING = "OOO**O*O/@*****@*/****@*** w";
const isPiece = (name) => name.startsWith("data/");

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

async function keep(user) {
  await user.press("#keep");
  await user.page.waitForSelector("#keep >> text=Kept offline");
}

/** Has a fault strike so many requests for pieces, once each. */
const failing = (fault, times = Infinity) => (name) => (isPiece(name) && times-- > 0 ? fault : undefined);

test("its values are those of probe", async (context) => {
  const { user } = await hosted(context);
  const db = ["--db", game(FIVE).folder];
  const probed = morris(["probe", "-", "--json", ...db], morris(["sample", "200", ...db])).trim().split("\n").map((line) => JSON.parse(line));
  for (const { moves } of probed) for (const move of moves) ["replies", "losing_replies"].forEach((field) => delete move[field]);
  const ask = async (fens) => Promise.all(fens.map(async (fen) => (await import(new URL("backend.js", document.scripts[0].src))).ask("probe", { fen })));
  assert.deepEqual(await user.page.evaluate(ask, probed.map(({ fen }) => fen)), probed);
});

test("it keeps what it has read, says so when the network fails, and goes on when that is back", async (context) => {
  const { server, user } = await hosted(context);
  await user.click("a7 b6");
  await user.page.waitForTimeout(500);
  server.sent.names.length = 0;
  await user.reload();
  assert.deepEqual([server.sent.names.filter(isPiece), await user.count("#moves .chip")], [[], 22]);
  server.stop();
  await user.paste(MOVING);
  assert.match(await user.text("#problem"), /The network failed/);
  await server.start();
  await user.page.evaluate(() => dispatchEvent(new Event("online"))).then(user.settled);
  assert.equal(await user.count("#moves .chip"), await user.count("#moves li"));
});

test("a piece that fails, comes wrong or stalls once is fetched again, unasked", async (context) => {
  for (const fault of [503, Buffer.from("wrong"), "stall"]) {
    const { user } = await hosted(context, { fault: failing(fault, 1) });
    assert.deepEqual([await user.count("#board .chip"), await user.page.isVisible("#problem")], [24, false]);
  }
});

test("a long wait shows progress and the right moves, leaves the board usable, and can be stopped", async (context) => {
  const { server, user } = await hosted(context);
  server.manners.fault = failing("stall");
  await user.page.fill("#pasted", MOVING);
  await user.page.click("#load");
  await user.page.waitForSelector("#activity");
  const steps = new Set(probe(MOVING).moves.map(({ move }) => move.split("x")[0]));
  assert.deepEqual(new Set(await user.page.$$eval("#moves button", (all) => all.map((one) => one.dataset.move))), steps);
  await user.page.click(".point.movable");
  await user.page.waitForSelector(".point.selected");
  await user.press("#stop");
  assert.deepEqual([await user.page.isVisible("#retry"), await user.page.isVisible("#activity")], [true, false]);
});

test("a game that is not fully judged has no tally", async (context) => {
  const { server, user } = await hosted(context);
  const text = "***O*O@O/******@*/**O*@*** b\nd1-a1 g4-f4";
  server.manners.fault = failing(503);
  await user.page.fill("#pasted", text);
  await user.page.click("#load");
  await user.page.waitForSelector("#summary >> text=/^Judging: 0 of 2/");
  await user.settled();
  assert.equal(await user.text("#summary"), "Not fully judged: 0 of 2 moves done.");
  server.manners.fault = undefined;
  await user.press("#retry");
  assert.match(await user.text("#summary"), new RegExp(`^${mistakesOf(text).length} mistakes?\\. Right`));
});

test("wrong bytes are not kept offline, in place of a piece or of the page", async (context) => {
  for (const isStruck of [isPiece, (name) => name.endsWith(".wasm")]) {
    const { server, user } = await hosted(context);
    server.manners.fault = (name) => (isStruck(name) ? Buffer.from("<!doctype html>") : undefined);
    await user.press("#keep");
    await user.page.waitForSelector("#problem >> text=sends something else");
    await user.page.waitForSelector("#keep >> text=Keep offline (");
    server.manners.fault = undefined;
    await keep(user);
    server.stop();
    await user.open(query({ fen: MOVING }));
    assert.ok((await user.count("#moves .chip")) > 0 && !(await user.page.isVisible("#problem")));
  }
});

test("it waits as long as a host asks", async (context) => {
  let until;
  const fault = (name) => (isPiece(name) && Date.now() < (until ??= Date.now() + 2500) ? 429 : undefined);
  const { user } = await hosted(context, { fault, retryAfter: 3 });
  assert.deepEqual([await user.count("#board .chip"), await user.page.isVisible("#problem")], [24, false]);
});

test("it is kept from a host that refuses a folder's address, and the copy can be removed", async (context) => {
  const { server, user } = await hosted(context);
  server.manners.refusesFolder = true;
  await user.open("index.html");
  await keep(user);
  server.stop();
  await user.open(`index.html${query({ fen: MOVING })}`);
  assert.ok((await user.count("#moves .chip")) > 0);
  await server.start();
  await user.press("#unkeep");
  assert.match(await user.text("#pack"), /^Keep offline \([^]*\nValues are fetched/);
  const left = async () => [await caches.keys(), (await (await import(new URL("store.js", document.scripts[0].src))).storedNames()).size];
  assert.deepEqual(await user.page.evaluate(left), [[], 0]);
});

test("Try again after a hint gives the hint, and takes the message away", async (context) => {
  const { server, user } = await hosted(context);
  await user.open(query({ fen: MOVING, play: "white" }));
  server.manners.fault = failing(503);
  await user.press("#hint");
  assert.match(await user.text("#problem"), /503/);
  server.manners.fault = undefined;
  await user.press("#retry");
  assert.deepEqual([(await user.count(".star")) > 0, await user.page.isVisible("#problem"), await user.page.isVisible("#retry")], [true, false, false]);
});

test("Try again counts the losing replies, and keeps the site, if that is what failed", async (context) => {
  const { server, user } = await hosted(context);
  await user.open(query({ fen: "O*O****O/*@***@**/*@O*@*** w" }));
  for (const [button, done] of [["#traps", "#moves small:not(:empty)"], ["#keep", "#keep >> text=Kept offline"]]) {
    server.manners.fault = failing(503);
    await user.press(button);
    await user.page.waitForSelector("#offer >> text=Try again");
    server.manners.fault = undefined;
    await user.press("#offer");
    await user.page.waitForSelector(done);
    assert.ok(!(await user.page.isVisible("#banner")));
  }
});

test("a script or the style sheet that is cached cut short, or as a page, is fetched again", async (context) => {
  const cut = (name) => readFileSync(join(game(FIVE).site, name)).subarray(0, 700);
  const page = () => Buffer.from("<!doctype html>");
  for (const [file, broken] of [["explorer.js", cut], ["style.css", cut], ["view.js", page], ["pieces.js", cut]]) {
    const server = await host(game(FIVE).site, { age: 600, fault: (name) => (name.endsWith(`/${file}`) ? broken(name) : undefined) });
    const { page: tab } = await visit(browser, server.address);
    context.after(() => tab.context().close().then(server.stop));
    await tab.goto(server.address);
    // While the host stays broken, the page does not go on reloading.
    await tab.waitForTimeout(700);
    assert.ok(server.sent.names.filter((name) => name.endsWith("/app.js")).length <= 3);
    server.manners.fault = undefined;
    await tab.reload();
    await tab.waitForFunction(() => document.querySelector("#board .chip") && getComputedStyle(document.body).getPropertyValue("--is-whole"));
  }
});

test("keeping it waits for a network that drops, and goes on from what it has", async (context) => {
  const { server, user } = await hosted(context, { delay: 20 });
  await user.press("#keep");
  await user.page.waitForFunction(() => document.querySelector("#progress").value > 0.3);
  server.stop();
  await user.page.waitForTimeout(3000);
  assert.deepEqual([await user.text("#keep"), await user.page.$eval("#progress", ({ value }) => value > 0.3)], ["Stop", true]);
  await server.start();
  await user.page.waitForSelector("#keep >> text=Kept offline");
  assert.ok(!(await user.page.isVisible("#banner")));
});

test("on a phone, the first load can be stopped, and a failure shows what to do", async (context) => {
  const server = await host(game(FIVE).site, { fault: (name) => (name.endsWith(".wasm") ? "stall" : undefined) });
  const phone = await onPhone(browser, server.address);
  context.after(() => phone.page.context().close().then(server.stop));
  await phone.page.goto(server.address);
  await phone.page.waitForSelector("#activity");
  await phone.tap("#stop");
  assert.deepEqual([await phone.page.isVisible("#activity"), await phone.isInView("#offer")], [false, true]);
  server.manners.fault = undefined;
  await phone.page.tap("#offer");
  await phone.page.waitForSelector("#board .chip").then(phone.settled);

  server.manners.fault = failing(503);
  await phone.page.fill("#pasted", MOVING);
  await phone.tap("#load");
  assert.match(await phone.text("#problem"), /^Try again in a while/);
  assert.ok(await phone.isInView("#offer"));
  server.manners.fault = undefined;
  await phone.tap("#offer");
  assert.ok((await phone.count("#moves .chip")) > 0);
});

test("the copy answers for the address without its last slash, where the host allows that", async (context) => {
  const { server, user } = await hosted(context, { widensScope: true });
  await keep(user);
  server.stop();
  await user.page.goto(server.address.slice(0, -1) + query({ fen: MOVING }));
  await user.page.waitForSelector("#moves .chip");
});

test("the copy is used while a newer site is half uploaded", async (context) => {
  const site = join(scratch, "uploading");
  const publish = (switches) => morris(["site", site, "--db", game(switches).pack, "--wasm", WASM]);
  publish(FIVE);
  const { server, user } = await hosted(context, { fallsBack: true }, site);
  await keep(user);
  publish("--stones 3 --draw-after 1");
  for (const isLate of [(name) => name.endsWith("manifest.json"), (name) => name.endsWith("/board.js"), isPiece]) {
    server.manners.fault = (name) => (isLate(name) ? readFileSync(join(site, "index.html")) : undefined);
    await user.open(query({ fen: MOVING }));
    assert.ok((await user.count("#moves .chip")) > 0 && !(await user.page.isVisible("#banner")));
  }
  server.manners.fault = undefined;
  await user.open();
  assert.match(await user.text("#white-player"), /3 in hand/);
});

test("a site of few files plays, and can be kept", async (context) => {
  const site = join(scratch, "few");
  morris(["site", site, "--db", game(FIVE).pack, "--tables", game(FIVE).folder, "--wasm", WASM, "--max-files", "60"]);
  assert.ok(readdirSync(site, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()).length <= 60);
  const { server, user } = await hosted(context, {}, site);
  await keep(user);
  server.stop();
  await user.open(query({ play: "black", level: 10 }));
  assert.match(user.line(), /^\w\w$/);
});

test("a lower level fetches no more than level 10", async (context) => {
  const fens = morris(["sample", "30", "--db", game(FIVE).folder]).trim().split("\n").slice(1).map((row) => row.split(",")[0]);
  async function replyToEach({ fens, level }) {
    const { ask } = await import(new URL("backend.js", document.scripts[0].src));
    for (const fen of fens) await ask("reply", { fen, level, seed: 1 });
  }
  async function piecesFor(level) {
    const { server, user } = await hosted(context);
    server.sent.names.length = 0;
    await user.page.evaluate(replyToEach, { fens, level });
    return server.sent.names.filter(isPiece).length;
  }
  const most = await piecesFor(10);
  for (const level of [9, 5, 1]) {
    const pieces = await piecesFor(level);
    assert.ok(pieces > 0 && pieces <= most, `level ${level} fetched ${pieces} pieces, and level 10 ${most}`);
  }
});

test("a pack that is deleted while it is open is named", async (context) => {
  const { user } = await hosted(context);
  const pack = join(scratch, "fleeting.pack");
  copyFileSync(game(FIVE).pack, pack);
  await user.page.setInputFiles("#file", pack).then(user.settled);
  rmSync(pack);
  await user.paste(MOVING);
  assert.match(await user.text("#problem"), /^Fleeting.pack has been moved, changed or deleted/i);
});

test("a second tab fetches nothing that the first has kept", async (context) => {
  const { server, user } = await hosted(context);
  const second = await inTab(user.page.context(), server.address);
  await second.open();
  await keep(user);
  server.sent.names.length = 0;
  await keep(second);
  await second.paste(MOVING);
  assert.deepEqual(server.sent.names.filter(isPiece), []);
});

test("it says offline only while the browser has the copy", async (context) => {
  const { server, user } = await hosted(context);
  await keep(user);
  assert.match(await user.text("#pack-status"), /without a network\. The browser may clear it/);
  const browserTools = await user.page.context().newCDPSession(user.page);
  await browserTools.send("Storage.clearDataForOrigin", { origin: new URL(server.address).origin, storageTypes: "indexeddb" });
  await user.paste(MOVING);
  await user.page.waitForSelector("#pack-status >> text=has cleared the copy");
  assert.ok((await user.count("#moves .chip")) > 0);
  await keep(user);
});

test("where nothing can be stored, it works, and names that cause", async (context) => {
  const refusal = 'for (const name of ["indexedDB", "localStorage"]) Object.defineProperty(globalThis, name, { get() { throw new DOMException("no", "SecurityError"); } });\n';
  const refusing = (name) => (name.endsWith("/download.js") || name.endsWith("/dom.js") ? Buffer.from(refusal + readFileSync(join(game(FIVE).site, name))) : undefined);
  const { user } = await hosted(context, { fault: refusing });
  await user.click("a7");
  assert.match(await user.text("#problem"), /full or switched off/);
  assert.deepEqual([await user.count("#moves .chip"), (await user.earlier()).length], [23, 1]);
  await user.press("#keep");
  await user.page.waitForSelector("#problem >> text=private window");
  assert.doesNotMatch(await user.text("#pack"), /Kept|without a network/);
});

test("a site of another pack never shows a value of the one that it replaces", async (context) => {
  const [site, fen] = [join(scratch, "replaced"), "@*******/********/OO@O**@* b"];
  const publish = (switches) => morris(["site", site, "--db", game(switches).pack, "--wasm", WASM]);
  publish(FIVE);
  const { server, user } = await hosted(context, { age: 600, fallsBack: true }, site);
  const early = await visit(browser, server.address);
  context.after(() => early.page.context().close());
  await early.open();
  await keep(user);
  await user.open(query({ fen }));
  assert.match(await user.text("#verdict"), /loses/);

  publish("--stones 3 --draw-after 1");
  await early.paste(MOVING);
  assert.match(await early.text("#problem"), /replaced by a newer one/);
  // The browser's cache still has the old index for this address.
  await user.open("?elsewhere").then(() => user.open(query({ fen })));
  assert.deepEqual([await user.count(".chip"), /replaced/.test(await user.text("#problem"))], [0, true]);
  await user.reload();
  assert.match(await user.text("#verdict"), /draws/);
  assert.match(await user.text("#keep"), /^Keep offline/);
});

test("a pack that is stored in long parts is taken over", async (context) => {
  const { server, user } = await hosted(context);
  await user.page.evaluate(async (pack) => {
    const [bytes, request] = [await (await fetch(`data:;base64,${pack}`)).blob(), indexedDB.open(`morris ${new URL(".", location.href)}`)];
    request.onupgradeneeded = () => request.result.createObjectStore("bytes").put(bytes, ["0123456789abcdef", "", 0]);
    await new Promise((done) => (request.onsuccess = done));
    request.result.close();
  }, readFileSync(game(FIVE).pack, "base64"));
  await user.reload();
  server.sent.names.length = 0;
  await keep(user);
  assert.deepEqual(server.sent.names.filter(isPiece), []);
});

test("it opens a pack from the disk, and refuses another file", async (context) => {
  const { user } = await hosted(context);
  await user.click("a7");
  await user.page.setInputFiles("#file", join(game(FIVE).folder, "3-3.wdl")).then(user.settled);
  assert.match(await user.text("#problem"), /^3-3.wdl is not a pack/);
  await user.page.setInputFiles("#file", game("--stones 3").pack).then(user.settled);
  assert.match(await user.text("#white-player"), /3 in hand/);
  await user.goBack();
  await user.reload();
  await user.earlier();
  await user.page.waitForSelector('#earlier button:has-text("a7")');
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
    const [morris, ...results] = await run((await import(new URL("morris.js", document.scripts[0].src))).Morris, file);
    const at = async (counter) => (await morris.probe({ fen: `@@******/*****@**/OO*O**** w m s 3 0 3 0 0 0 ${counter} 1` })).outcome;
    return [...results, await at(99), await at(100)];
  }, [example, readFileSync(game(FIVE).pack, "base64")]);
  assert.deepEqual(outcomes, ["draw", 22, "string", "win", "draw"]);
});
