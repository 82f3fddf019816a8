// The explorer in a real browser, on the five-stone game.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { MORRIS, launch, serve } from "./harness.js";

const folder = mkdtempSync(join(tmpdir(), "morris-"));
const errors = [];
let address, server, browser, page;

before(async () => {
  execFileSync(MORRIS, ["solve", "--stones", "5", "--distance", "--db", folder], { stdio: "pipe" });
  ({ address, server } = await serve(folder));
  browser = await launch();
  page = await browser.newPage();
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => request.url().startsWith(address) || errors.push(request.url()));
});
afterEach(() => assert.deepEqual(errors.splice(0), []));
after(async () => {
  await browser?.close();
  server?.kill();
  rmSync(folder, { recursive: true });
});

const settled = () => page.waitForSelector('body[aria-busy="false"]');
const open = (url) => page.goto(url).then(settled);
const press = (selector) => page.click(selector).then(settled);
const text = (selector) => page.innerText(selector);
const fen = () => page.inputValue("#fen");
const label = (point) => page.getAttribute(`[data-point=${point}]`, "aria-label");

async function click(points) {
  for (const point of points.split(" ")) await press(`[data-point=${point}]`);
}

async function paste(pasted) {
  await page.fill("#pasted", pasted);
  await press("#load");
}

test("places, takes, slides and flies, goes back, and reloads its address", async () => {
  await open(address);
  assert.equal(await page.locator("#moves li").count(), 24);
  assert.match(await text("#white-player"), /to move[^]*5 in hand/);

  await click("a7 b6 d7 d6 g7");
  assert.match(await text("#prompt"), /Take a stone/);
  await click("b6");
  assert.match(await label("b6"), /empty/);
  await click("b2 a1 d2 c3 e5");

  // White opens the mill and closes it again, which leaves Black with three stones.
  await click("g7 g4 e5 e4 g4 g7 e4");
  assert.match(await text("#history"), /g4-g7xe4/);
  const beforeFlight = await fen();
  await click("d6");
  assert.match(await label("f2"), /win|draw|loss/);
  await click("f2 c3");
  assert.match(await text("#history"), /d6-f2xc3/);
  const afterFlight = await fen();

  await press("#back");
  assert.equal(await fen(), beforeFlight);
  const shared = page.url();
  await open(address);
  await open(shared);
  assert.equal(await fen(), beforeFlight);
  await press("#forward");
  assert.equal(await fen(), afterFlight);

  const answer = await (await fetch(`${address}/api/probe?${new URLSearchParams({ fen: afterFlight })}`)).json();
  assert.match(await text("#verdict"), new RegExp(answer.plies ? `in ${answer.plies} pl` : "draws"));
});

test("marks the mistakes of a pasted game, whose names and comments stay text", async () => {
  await open(address);
  const [name, comment] = ["<img src=x onerror=alert(1)>", "<b>oops</b>"];
  await paste(`[White "${name}"]\n[FEN "@*******/********/OO@O**@* w"]\n\n1. d7-c3 {${comment}} a4-a7 *`);
  assert.equal(await text("#names"), name);
  await press("#history .mistake");
  assert.match(await text("#remark"), /d7-c3 throws away the .* <b>oops<\/b>/);
  assert.equal(await page.locator("#analysis img, #analysis b").count(), 0);

  await paste("1. d6 d6");
  assert.match(await text("#problem"), /d6 is occupied/);
});

test("works from the keyboard, against perfect play", async () => {
  await open(address);
  await page.selectOption("#opponent", "black");
  await page.focus("[data-point=a7]");
  for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await settled();
  assert.match(await label("d6"), /white/);
  assert.equal(await page.locator("#board .stone.black").count(), 1);
});

test("sets up a position, and explains one outside the tables", async () => {
  await open(address);
  await press("#set-up");
  await click("a7 d7 g4 a1 a1 d1 d1 b4 b4");
  await press("#setup-done");
  assert.match(await text("#problem"), /has no position where/);
  await press("#set-up");
  for (const side of ["white", "black"]) await page.fill(`#${side}-hand`, "0");
  await press("#setup-done");
  assert.equal(await text("#verdict"), "White to move wins in 1 ply");
});

test("counts plies under a limit, and says when they run out", async (context) => {
  const limited = join(folder, "limited");
  execFileSync(MORRIS, ["solve", "--stones", "3", "--draw-after", "30", "--db", limited], { stdio: "pipe" });
  const [usual, own] = [address, await serve(limited)];
  address = own.address;
  context.after(() => {
    own.server.kill();
    address = usual;
  });
  const start = (counter) => new URLSearchParams({ fen: `@*******/********/OO@O**@* b m s 3 0 3 0 0 ${counter} 1` });
  await open(`${address}/?${start(4)}`);
  assert.equal(await text("#verdict"), "Black to move loses, with 26 plies to the next capture");
  await click("d5 a7");
  assert.equal(await text("#counter"), "5 of 30 plies without a capture");
  await open(`${address}/?${start(29)}`);
  await click("d5 a7");
  assert.equal(await text("#verdict"), "Draw: 30 plies without a capture");
});

test("opens a pair's longest win from the statistics", async () => {
  await open(address);
  await press("#show-stats");
  await page.waitForFunction("document.getElementById('chart').naturalWidth > 0");
  await press('#grid button[title^="5 against 5"]');
  assert.match(await text("#verdict"), /wins in 57 plies/);
});
