// The page keeps the user's work, and says of it only what is true.

import assert from "node:assert/strict";
import { test } from "node:test";
import { FIGURE_9, onBothBackends, query, visit } from "./user.js";

let user, page;
onBothBackends((own) => ({ page } = user = own), () => {
  const board = () => page.$$eval(".point", (points) => points.map((point) => point.querySelector(".stone")?.className).join());
  const mode = () => page.getAttribute("#explorer", "data-mode");

  test("Set up keeps the side that was chosen to move", async () => {
    await user.press("#show-setup");
    await page.selectOption("#setup-turn", "black").then(user.settled);
    await user.click("a7 d7 g4 b6 b6 d6 d6 f4 f4 d2 d2");
    await user.press("#setup-hands");
    await user.press("#setup-done");
    assert.match(await user.text("#verdict"), /^Black to move wins/);
  });

  test("on a phone, a tap on a message starts no game, and a loaded game comes into view", async () => {
    const phone = await visit(page.context().browser(), user.address, { viewport: { width: 360, height: 640 }, hasTouch: true });
    await phone.open("?moves=a7+b6+d7+d6+a1+f6xa1+a1+c3+g7&play=white&level=1");
    const before = phone.line();
    await phone.page.tap("[data-point=d6]", { force: true }).then(phone.settled);
    const { x, y, width, height } = await phone.page.locator("#banner").boundingBox();
    for (const share of [0.1, 0.5, 0.8]) await phone.page.touchscreen.tap(x + share * width, y + 4).then(phone.settled);
    await phone.page.touchscreen.tap(x + 0.8 * width, y + height / 2).then(phone.settled);
    assert.deepEqual([phone.line(), await phone.page.isVisible("#banner")], [before, true]);
    await phone.press("#show-analyse");
    await phone.paste("1. d6 f4");
    for (const part of ["#verdict", "#board"]) {
      const box = await phone.page.locator(part).boundingBox();
      assert.ok(box.y >= 0 && box.y + box.height <= 640, part);
    }
    await phone.page.context().close();
  });

  test("a paste with no game in it keeps the game in hand", async () => {
    await user.click("a7 b6");
    for (const text of [user.address, '[White "Zoë"]']) {
      await user.paste(text);
      assert.match(await user.text("#problem"), /your game is kept/);
      assert.equal(await user.moves(), "a7 b6");
    }
  });

  test("each mode keeps its work through the others, Statistics, Back and reloads", async () => {
    const work = {};
    for (const [name, points] of Object.entries({ analyse: "a7 b6", play: "d6", puzzle: "", setup: "g1 c3" })) {
      await user.press(`#show-${name}`);
      if (points) await user.click(points);
      work[name] = await board();
    }
    let seed = 11;
    const below = (end) => (seed = (seed * 48271) % 2147483647) % end;
    for (let step = 0; step < 24; step += 1) {
      const name = Object.keys(work)[below(4)];
      if (below(3) === 0) await user.press("#show-stats").then(user.goBack);
      if (below(3) === 0) await user.reload();
      await user.press(`#show-${name}`);
      assert.deepEqual([await mode(), await board()], [name, work[name]]);
    }
  });

  test("Cancel leads back to the puzzle, unsolved, and an untried puzzle is not listed", async () => {
    await user.press("#show-puzzle");
    const task = await user.text("#verdict");
    await user.press("#show-setup");
    await user.press("#setup-cancel");
    assert.deepEqual([await user.text("#verdict"), await user.count(".chip:visible"), await user.earlier()], [task, 0, []]);
    const link = page.url();
    await user.press("#show-analyse");
    await user.paste(link);
    assert.deepEqual([await user.text("#verdict"), await user.count(".chip:visible")], [task, 0]);
  });

  test("Statistics has an address", async () => {
    await user.press("#show-stats");
    await user.open(`${new URL(page.url()).search}&anyone`);
    assert.ok(await page.isVisible("#grid"));
  });

  test("the record names the levels that have moved", async () => {
    await user.open(query({ play: "white", level: 1 }));
    await user.click("d6");
    await page.selectOption("#level", "10").then(user.settled);
    await user.press(".point.open");
    await user.press("#review-now");
    assert.match(await user.pgn(), /Black "morris, levels 1 and 10"/);
  });

  test("a game that is deleted while it is in hand stays deleted", async () => {
    await user.click("a7 b6");
    await user.earlier();
    await user.press('#earlier button:has-text("Delete")');
    await user.reload();
    await user.press("#back");
    assert.deepEqual(await user.earlier(), []);
  });

  test("Next mistake goes on from the move that is shown", async () => {
    await user.paste(`[FEN "${FIGURE_9} b"]\n\n1... g4-c4 2. d7-c3 c4-b2 3. c3-e3 b2-f6 4. e3-b6`);
    const mistakes = await page.$$eval("#history .mistake", (all) => all.map((one) => one.textContent));
    assert.ok(mistakes.length >= 2);
    for (const button of ["#next-mistake", "#forward", "#next-mistake"]) await user.press(button);
    assert.equal(await page.textContent('#history [aria-current="true"]'), mistakes[1]);
  });

  test("prompts are true, and a blocked stone says why it stays", async () => {
    await user.click("a7 b4");
    await user.press("#play-on");
    assert.doesNotMatch(await user.text("#prompt"), /morris/);
    await user.open(query({ fen: "*@******/******O*/OO@O**@@ w" }));
    await user.click("g7");
    assert.match(await user.text("#problem"), /g7 has no empty neighbour/);
  });
});
