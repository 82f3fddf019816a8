// Playing, solving a puzzle and setting up, and that none of them leaks into another.

import assert from "node:assert/strict";
import { test } from "node:test";
import { FIGURE_9, inTab, onBothBackends, probe, query } from "./user.js";

const PHONE = { width: 390, height: 664 };
const PUZZLE_WITH_MILL = "***O*O@O/******@*/**O*@*** b";

let user, page;
onBothBackends((own) => ({ page } = user = own), () => {
  const clickMove = (move) => user.click(move.split(/[-x]/).join(" "));
  const isInView = (selector) => page.$eval(selector, (one) => one.checkVisibility() && one.getBoundingClientRect().top >= 0 && one.getBoundingClientRect().bottom <= innerHeight);
  const address = () => new URL(page.url());

  test("on a phone, a game has a plain board, with all that it needs in view and large enough to touch", async () => {
    await page.setViewportSize(PHONE);
    await user.press("#show-play");
    await page.selectOption("#level", "1").then(user.settled);
    await user.click("d6");
    assert.match(await user.text("#prompt"), /^morris placed on \w\w\. Place a stone/);
    assert.deepEqual([await user.count(".chip:visible, .star"), await user.count(".point.open")], [0, 22]);
    assert.doesNotMatch(await user.label("a7"), /win|draw|loss/);
    for (const control of ["#prompt", "#board", "#level", "#hint", "#take-back", "#restart", "#show-analyse"]) {
      assert.ok(await isInView(control), control);
      const { width, height } = await page.locator(control).boundingBox();
      assert.ok(control === "#prompt" || Math.min(width, height) >= 44, control);
    }
    assert.match(await user.text("#primer"), /Each side has 5 stones[^]*mill/);
  });

  test("a hint marks just the best moves, and a move can be taken back", async () => {
    await user.open(query({ fen: PUZZLE_WITH_MILL, play: "black" }));
    await user.press("#hint");
    assert.match(await user.text("#prompt"), /You can force a win/);
    for (const point of probe(PUZZLE_WITH_MILL).moves[0].move.split(/[-x]/)) {
      if (await user.count(".target")) await user.press("#hint");
      assert.deepEqual(await page.$$eval(".point:has(.star)", (all) => all.map((one) => one.dataset.point)), [point]);
      await user.click(point);
    }
    assert.deepEqual([await user.count(".star"), user.line().split(" ").length], [0, 2]);
    await user.press("#take-back");
    assert.deepEqual([user.line(), await user.text("#verdict")], ["", "Your turn"]);
  });

  test("what is loaded is shown as it is, whoever the program has played", async () => {
    await user.press("#show-play");
    await page.selectOption("#side", "black").then(user.settled);
    const played = user.line();
    assert.match(played, /^\w\w$/);
    await user.press("#show-analyse");
    assert.match(await user.pgn(), /White "morris, level 3"[^]*Black "Player"/);
    await user.paste('[White "Zoë"]\n\n1. d6 f4 0-1');
    assert.equal(await user.moves(), "d6 f4");
    for (const buttons of [["#show-setup", "#setup-done"], ["#show-stats", '#grid button[title^="5 against 5"]']]) {
      for (const button of ["#show-play", ...buttons]) await user.press(button);
      assert.deepEqual([await user.count('#history [aria-current="true"]'), await page.isVisible("#history")], [0, true]);
    }
    await user.press("#show-play");
    assert.equal(user.line(), played);
  });

  test("a shared game against the program goes on, and so does one from the list", async () => {
    await user.press("#show-play");
    await page.selectOption("#level", "7").then(user.settled);
    await user.click("d6");
    const friend = await inTab(page.context(), user.address);
    await friend.open(address().search);
    await friend.press(".point.open");
    assert.deepEqual([friend.line().split(" ").length, await friend.page.inputValue("#level")], [4, "7"]);
    await friend.open();
    await friend.earlier();
    await friend.press("#earlier .game");
    assert.deepEqual([await friend.text("#verdict"), friend.line().split(" ").length], ["Your turn", 4]);
  });

  test("a click while a puzzle is being found answers nothing", async () => {
    await page.evaluate(async () => {
      document.querySelector("#show-puzzle").click();
      while (!/saves the draw|one move wins|No puzzle/.test(document.querySelector("#verdict").textContent)) {
        if (document.querySelector("#verdict").textContent.startsWith("Looking")) {
          window.clicks = true;
          for (const point of document.querySelectorAll(".point")) point.click();
        }
        await new Promise((done) => new MutationObserver(done).observe(document.body, { childList: true, subtree: true }));
      }
    });
    await user.settled();
    assert.match(await user.text("#verdict"), /one move (wins|saves the draw)/);
    assert.deepEqual(await page.evaluate(() => [window.clicks, history.state.begun, document.querySelector(".selected")]), [true, null, null]);
  });

  test("a puzzle hides its values, judges each answer in view, and reopens unsolved", async () => {
    await page.setViewportSize(PHONE);
    await user.press("#show-puzzle");
    const task = await user.text("#verdict");
    assert.match(task, /one move (wins|saves the draw)/);
    const { moves } = probe(address().searchParams.get("fen"));
    for (const [{ move }, verdict] of [[moves.at(-1), "Wrong"], [moves[0], "Right"]]) {
      await user.press("#again");
      await clickMove(move);
      assert.deepEqual([await user.text("#verdict"), await isInView("#status"), await user.count(".chip:visible")], [verdict, true, 0]);
      assert.doesNotMatch(await user.text("#status"), /deeper/);
    }
    await user.open();
    assert.match((await user.earlier()).join(), /^Puzzle: White/);
    await user.press("#earlier .game");
    assert.deepEqual([await user.text("#verdict"), await user.count(".chip:visible, .trace")], [task, 0]);
    await clickMove(moves.at(-1).move);
    await user.press("#why");
    assert.match(await user.text("#remark"), /Better: /);
  });

  test("a mill in a puzzle asks for its capture", async () => {
    await user.open(query({ fen: PUZZLE_WITH_MILL, puzzle: 1 }));
    const points = probe(PUZZLE_WITH_MILL).moves[0].move.split(/[-x]/);
    await user.click(points.slice(0, -1).join(" "));
    assert.match(await user.text("#prompt"), /Take a stone/);
    await user.click(points.at(-1));
    assert.equal(await user.text("#verdict"), "Right");
  });

  test("a position that is being set up outlasts Statistics and a reload, and keeps its hands", async () => {
    await user.click("a7 b6");
    await user.press("#show-setup");
    await user.click("g1");
    await page.fill("#setup-counter", "7").then(user.settled);
    await user.press("#show-stats");
    await user.reload();
    await user.press("#show-setup");
    assert.deepEqual([await user.label("g1"), await page.inputValue("#setup-counter")], ["g1, white", "7"]);
    await user.press("#setup-done");
    assert.match(await user.fen(), / b p p 2 3 1 4 /);
  });

  test("Set up keeps a capture, and refuses the impossible", async () => {
    await user.paste("a7 b6 d7 d6 g7");
    await user.press("#show-setup");
    await user.press("#setup-done");
    assert.match(await user.text("#prompt"), /Take a stone/);
    await user.press("#show-setup");
    await page.fill("#white-hand", "4");
    await user.press("#setup-done");
    assert.match(await user.text("#problem"), /White has 3 on the board and 4 in hand/);
    await user.press("#setup-clear");
    await user.press("#setup-done");
    assert.match(await user.text("#problem"), /No game has this position/);
    await user.open(query({ fen: `${FIGURE_9} w` }));
    await user.press("#show-setup");
    await page.fill("#setup-takes", "1");
    await user.press("#setup-done");
    assert.match(await user.text("#problem"), /White is to take a stone, but has no mill/);
    assert.ok(await page.isVisible("#setup"));
  });
});
