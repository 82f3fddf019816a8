// The list of earlier games.

import assert from "node:assert/strict";
import { test } from "node:test";
import { FIGURE_9, inTab, onBothBackends } from "./user.js";

let user, page;
onBothBackends((own) => ({ page } = user = own), () => {
  test("a game that is stored as a tree, under the name of its rules, opens whole", async () => {
    const moves = [[0, ""], [0, "a7"], [1, "b6", "mine", [2]], [1, "d6"], [2, "d7"]];
    const nodes = moves.map(([parent, move, comment = "", glyphs = []]) => ({ parent, move, comment, glyphs }));
    const entry = JSON.stringify({ time: 1e12, tree: { fen: null, tags: [["White", "Zoë"]], result: "1-0", nodes } });
    const keys = ["(5 stones, drawn after 100 plies without a capture) k3x", "k4y"].map((rest) => `morris game Nine Men's Morris ${rest}`);
    await page.evaluate(([keys, entry]) => keys.forEach((key) => localStorage.setItem(key, entry)), [keys, entry]);
    for (let visit = 0; visit < 2; visit += 1) {
      await user.open(`?visit=${visit}`);
      await user.earlier();
      await user.press('#earlier button:has-text("Zoë")');
      assert.match(await user.pgn(), /White "Zoë"[^]*1\. a7 b6 \$2 {mine} \(1\.\.\. d6\) 2\. d7 1-0/);
    }
    // The game of other rules waits for its own tables.
    assert.deepEqual(await page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("morris game"))), [keys[1]]);
  });

  test("an open list follows the game, and each entry can be told apart", async () => {
    assert.deepEqual(await user.earlier(), []);
    await user.click("a7 b6");
    for (const side of "wb") await user.paste(`${FIGURE_9} ${side}`);
    const names = (await user.earlier()).map((entry) => entry.split("\n")[0]);
    const setting = "White d7 g7 g1, Black d5 g4 a4";
    assert.deepEqual(names, [`${setting}; Black to move`, `${setting}; White to move`, "a7 b6"]);
  });

  test("a game is named by its main line and opens where the user was, and reopening stores no copy", async () => {
    await user.click("a7 b6");
    await user.press("#back");
    await user.click("d6 g1");
    for (let again = 0; again < 3; again += 1) {
      await user.press("#new");
      assert.deepEqual((await user.earlier()).map((entry) => entry.split("\n")[0]), ["a7 b6"]);
      await user.press("#earlier .game");
      assert.deepEqual([user.line(), await user.moves()], ["a7 d6 g1", "a7 b6 d6 g1"]);
    }
  });

  test("a new game with the last one's moves leaves that one as it is", async () => {
    await user.click("a7 b6");
    await user.press("#new");
    await user.click("a7 b6");
    assert.equal((await user.earlier()).length, 1);
    await user.click("g1 d6");
    assert.deepEqual((await user.earlier()).map((entry) => entry.split("\n")[0]), ["a7 b6 g1 d6", "a7 b6"]);
  });

  test("a duplicated tab keeps its own game and the original's", async () => {
    await user.click("a7");
    const twin = await inTab(page.context(), user.address);
    await twin.open();
    await twin.page.evaluate((state) => history.replaceState(state, ""), await page.evaluate(() => history.state));
    await twin.reload();
    await user.click("b6");
    await twin.page.waitForFunction(() => JSON.stringify(localStorage).includes("a7 b6"));
    await twin.click("g1");
    assert.deepEqual((await twin.earlier()).map((entry) => entry.split("\n")[0]), ["a7 g1", "a7 b6"]);
  });

  test("full storage is announced, and deleting a game makes room", async () => {
    await user.paste("1. d6 f4 2. b4 d2");
    await page.evaluate(() => {
      for (let size = 1 << 23; size > 0; size >>= 1) {
        try {
          localStorage.setItem("filler", (localStorage.getItem("filler") ?? "") + "x".repeat(size));
        } catch {
          // The next try is smaller.
        }
      }
    });
    await user.paste("1. a7");
    await user.press("#back");
    assert.match(await user.text("#problem"), /storage is full/);
    await user.press("#offer");
    assert.equal((await user.earlier()).length, 2);
    await user.press('#earlier li:last-child button:has-text("Delete")');
    assert.ok(!(await page.isVisible("#unsaved")));
    await user.open("?another");
    assert.match((await user.earlier()).join(), /^a7\n[^\n]*$/);
  });

  test("after random clicks, pastes, reloads and Backs, every move that was entered can be recalled", async () => {
    let seed = 7;
    const below = (end) => (seed = (seed * 48271) % 2147483647) % end;
    const any = async (selector) => {
      const count = await user.count(`${selector}:visible`);
      if (count > 0) await user.press(`${selector}:visible >> nth=${below(count)}`);
    };
    const pastes = ["1. d6 f4 (1... b4) 2. b4", "1. d6 d6", "nonsense", `${FIGURE_9} b`];
    const actions = [
      ...Array(5).fill(() => any('#board button[aria-disabled="false"]')),
      ...Array(4).fill(() => any("#moves button")),
      () => any("#history button"),
      () => any(":is(#first, #back, #forward, #last, #next-mistake)"),
      () => any(":is(#new, #setup-done, #setup-cancel, #show-setup, #show-stats, #grid button, #offer)"),
      () => any(":is(#show-analyse, #setup-done)"),
      async () => (await page.isVisible("#pasted")) && user.paste(pastes[below(pastes.length)]),
      () => user.reload(),
      async () => (await page.evaluate(() => navigation.canGoBack)) && user.goBack(),
    ];
    const line = () => page.evaluate(() => {
      const { outline: { fen, nodes }, at } = history.state;
      const moves = (id) => (id === "" ? "" : `${moves(nodes[id].parent)} ${nodes[id].move}`);
      const all = Object.keys(nodes).map((id) => fen + moves(id));
      return { shown: fen + moves(at), all, buttons: all.length - 1 };
    });
    const entered = new Set();
    for (let step = 0; step < 160; step += 1) {
      await actions[below(actions.length)]();
      entered.add((await line()).shown);
    }
    assert.ok(entered.size > 30);

    // Only through what a user has: the game in hand, and the list of earlier games.
    await user.reload();
    await user.press("#show-analyse");
    const recall = async () => {
      const { all, buttons } = await line();
      assert.equal(await user.count("#history button"), buttons);
      all.forEach((one) => entered.delete(one));
    };
    await recall();
    for (const at of (await user.earlier()).keys()) {
      await user.earlier();
      await user.press(`#earlier .game >> nth=${at}`);
      await recall();
    }
    entered.delete("null");
    assert.deepEqual([...entered], []);
  });
});
