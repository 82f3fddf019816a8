// Analysing, and what all modes share, in Chromium on small games.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { FIGURE_9, FIVE, game, morris, onBothBackends, probe, query } from "./user.js";

const MISTAKEN = `[FEN "${FIGURE_9} w"]\n\n1. d7-c3 a4-a7`;

let user, page;
onBothBackends((own) => ({ page } = user = own), (under) => {
  test("draws a board of two rings, and plays and sets up on it", () =>
    under("--variant five --draw-after 100", async (visitor) => {
      await visitor.open();
      assert.deepEqual([await visitor.count(".point"), await visitor.count("#board line")], [16, 12]);
      await visitor.open(query({ fen: "**@*@*@*/********/OO*****O w" }));
      await visitor.click("d7 d5");
      const played = await visitor.fen();
      assert.match(played, /^O\*@\*@\*@\*\/\*{8}\/\*O\*{5}O b/);
      await visitor.page.click("#show-setup");
      await visitor.page.click("#setup-done");
      assert.equal(await visitor.fen(), played);
    }));

  test("places, takes, slides and flies, and its address shows the same to anyone", async () => {
    assert.equal(await user.count("#moves li"), 24);
    await user.click("a7 b6 d7 d6 g7");
    assert.match(await user.text("#prompt"), /Take a stone/);
    await user.click("b6 b2 a1 d2 c3 e5 g7 g4 e5 e4 g4 g7 e4");
    const beforeFlight = await user.fen();
    await user.click("d6 f2 c3");
    assert.match(await user.moves(), /g4-g7xe4 d6-f2xc3$/);
    const afterFlight = await user.fen();
    assert.match(await user.text("#verdict"), new RegExp({ win: "wins", draw: "draws", loss: "loses" }[probe(afterFlight).outcome]));
    await user.press("#back");
    await user.open(`${new URL(page.url()).search}&anyone`);
    assert.equal(await user.fen(), beforeFlight);
    await user.press("#forward");
    assert.equal(await user.fen(), afterFlight);
  });

  test("a move in mid-game opens a variation, and the game's own move follows it, mill or not", async () => {
    await user.paste("1. a7 b6 2. d7 d6 3. g7xb6 {mine} f6");
    await user.press("#first");
    await user.click("a7 b6 d7 d6 g7 b6");
    assert.equal(await user.moves(), "a7 b6 d7 d6 g7xb6 f6");
    await user.press("#back");
    await user.click("g7 d6 b4");
    const pgn = await user.pgn();
    assert.equal(pgn.split("\n\n")[1], "1. a7 b6 2. d7 d6 3. g7xb6 {mine} (3. g7xd6 b4) 3... f6 *\n");
    const [download] = await Promise.all([page.waitForEvent("download"), user.press("#save")]);
    assert.equal(readFileSync(await download.path(), "utf8"), pgn);
    await user.press("#new");
    await user.paste(pgn);
    assert.equal(await user.pgn(), pgn);
  });

  test("Back undoes New game, Load, Set up, a puzzle, Play and a click in Statistics", async () => {
    await user.click("a7 b6");
    const setUp = () => user.press("#show-setup").then(() => user.press("#setup-done"));
    const pair = () => user.press("#show-stats").then(() => user.press('#grid button[title^="5 against 5"]'));
    for (const leave of [() => user.press("#new"), () => user.paste("1. d6"), setUp, () => user.press("#show-puzzle"), () => user.press("#show-play"), pair]) {
      await leave();
      await user.goBack();
      assert.deepEqual([await user.moves(), user.line(), await page.isVisible("#history")], ["a7 b6", "a7 b6", !(await page.isVisible("#grid"))]);
    }
  });

  test("a paste that fails changes only the message, and offers the part before the fault", async () => {
    await user.click("a7 b6");
    for (const [text, message] of [["nonsense", /neither|fault/], ["", /neither/], ["1. d6 f4 2. d6", /d6 is occupied/]]) {
      await user.paste(text);
      assert.match(await user.text("#problem"), message);
      assert.equal(await user.moves(), "a7 b6");
    }
    await user.press("#offer");
    assert.equal(await user.moves(), "d6 f4");
  });

  test("a reload keeps names and comments as text, and the tab", async () => {
    const [player, comment] = ["<img src=x onerror=alert(1)>", "<b>oops</b>"];
    await user.paste(`[White "${player}"]\n\n1. d6 f4 {${comment}} *`);
    await user.press("#show-stats");
    await user.reload();
    assert.ok(await page.isVisible("#grid"));
    await user.press("#show-analyse");
    assert.deepEqual([await user.text("#names"), await user.text("#remark")], [player, comment]);
    assert.equal(await user.count("#panels img, #panels b"), 0);
  });

  test("a game of an unknown variant is read on request", async () => {
    await user.paste('[Variant "Custom"]\n\n1. d6 f4 *');
    assert.deepEqual([await user.moves(), /Custom/.test(await user.text("#problem"))], ["", true]);
    await user.press("#offer");
    assert.equal(await user.moves(), "d6 f4");
  });

  test("the end says why", async () => {
    await user.open(query({ fen: "********/@*@*****/OOO@*@*O b", moves: "a1-a4" }));
    assert.equal(await user.text("#verdict"), "Black wins: White is blocked, with no legal move");
    await user.open(query({ fen: "@*******/********/OO@O**** b" }));
    assert.equal(await user.text("#verdict"), "White wins: Black has only two stones left");
  });

  test("a loaded game tells of its mistakes, and a click on one shows the better moves", async () => {
    await user.paste(MISTAKEN);
    assert.match(await user.text("#summary"), /^\d mistakes?\. Right in critical positions: White 0 of 1/);
    await user.press("#history .mistake");
    const { fen, moves } = probe(`${FIGURE_9} w`);
    assert.equal(await user.fen(), fen);
    assert.match(await user.text("#remark"), new RegExp(`d7-c3 throws away the .* Better: .*${moves[0].move}.* (Punished by: |and then )|Better: ${moves[0].move}, and then `));
    assert.equal(await page.getAttribute("#moves .played", "data-move"), "d7-c3");
  });

  test("a double click acts once, and nothing shifts under the pointer", async () => {
    const places = () => page.$$eval("#board, #steps button, #moves, #history, #load", (all) => all.map((one) => JSON.stringify(one.getBoundingClientRect())));
    const before = await places();
    await user.click("a7 b6 d7 d6 g7");
    await page.dblclick("[data-point=b6]").then(user.settled);
    await page.dblclick("#moves button").then(user.settled);
    assert.match(await user.moves(), /^a7 b6 d7 d6 g7xb6 \w\w$/);
    await user.paste(MISTAKEN);
    await page.dblclick("#history .mistake").then(user.settled);
    assert.equal(await user.moves(), "d7-c3 a4-a7");
    await user.paste("nonsense");
    assert.ok(await page.isVisible("#problem"));
    assert.deepEqual(await places(), before);
  });

  test("a move that draws by repetition is shown as a draw, and the program plays it", async () => {
    await user.open(query({ fen: "********/**@*****/OO@O**@* w", moves: "g1-c3 f4-d5 c3-g1 d5-f4 g1-c3 f4-d5 c3-g1" }));
    assert.equal(probe(await user.fen()).outcome, "loss");
    assert.equal(await page.getAttribute("#moves button", "aria-label"), "d5-f4, draw, by repetition");
    await user.open(`${new URL(page.url()).search}&play=white&level=10`);
    assert.equal(await user.text("#prompt"), "Draw by threefold repetition.");
  });

  test("a winner's move that repeats is explained as that, with no punishment", async () => {
    await user.paste(`[FEN "${FIGURE_9} b"]\n\n1... d5-a7 2. g1-c3 a7-d5 3. c3-g1 d5-a7 4. g1-c3 a7-d5 5. c3-g1`);
    await user.press("#history button:last-child");
    assert.match(await user.text("#remark"), /^(?!.*Punished).*repeats the position for the third time/);
  });

  test("with outcomes only, it says why ▲ may repeat, and names the command that helps", () =>
    under("--stones 3", async (visitor) => {
      await visitor.open(query({ fen: `${FIGURE_9} b`, moves: "d5-a7" }));
      assert.match(await visitor.text("#prompt"), /no distances.*for ever/);
      assert.match(await visitor.text("#goal"), /only analyses/);
      for (const mode of ["#show-play", "#show-puzzle"]) {
        await visitor.press(mode);
        assert.match(await visitor.text("#problem"), /^This page only analyses[^`]*$/);
      }
      await visitor.press("#show-stats");
      assert.match(await visitor.text("#stats-note code"), /^morris (solve --stones 3 --distance --db .+|solve --draw-after 100)$/);
    }));

  test("counts plies under a limit, and says when they run out", async () => {
    const at = (counter) => query({ fen: `${FIGURE_9} b m s 3 0 3 0 0 ${counter} 1` });
    await user.open(at(4));
    assert.equal(await user.text("#verdict"), "Black to move loses, with 26 plies to the next capture or blockade");
    await user.click("d5 a7");
    assert.equal(await user.text("#counter"), "5 of 100 plies without a capture");
    await user.open(at(99));
    await user.click("d5 a7");
    assert.equal(await user.text("#verdict"), "Draw: 100 plies without a capture");
    await under("--stones 3 --draw-after 1", async (visitor) => {
      await visitor.open();
      await visitor.press("#show-stats");
      assert.match(await visitor.page.getAttribute("#grid button", "title"), /takes 1 ply /);
    });
  });

  test("a damaged address keeps what it can, and says so in plain words", async () => {
    const cases = [["?moves=a7+b6+d7.", "a7 b6 d7", /^$/], ["?moves=a7+b6&at=abc", "a7 b6", /damaged/], ["?moves=a7+b6+d", "a7 b6", /damaged after its move 2/], ["?fen=O", "", /damaged/]];
    for (const [address, moves, message] of cases) {
      await user.open(address);
      assert.equal(await user.moves(), moves);
      assert.match(await page.textContent("#problem"), message);
    }
  });

  test("the best moves are in view, the last move is marked, and a protected stone says why", async () => {
    await user.open(query({ fen: `${FIGURE_9} b` }));
    await page.$eval("#moves", (list) => (list.scrollTop = 9999));
    await user.press("#moves li:last-child button");
    assert.equal(await page.$eval("#moves", (list) => list.scrollTop), 0);
    await user.open(query({ fen: "********/@@***@*@/OO*O***O w", moves: "a7-a4 b2-d2 a4-a7" }));
    await user.click("d6");
    assert.match(await user.text("#problem"), /d6 is protected by its mill/);
    await user.click("d2");
    assert.match(`${await user.label("a4")}; ${await user.label("a7")}; ${await user.label("d2")}`, /moved from.*moved to.*taken/);
  });

  test("draws are listed as probe lists them, with their traps", async () => {
    const fen = "@@**O*O@/********/O******* w";
    await page.mouse.move(0, 0);
    await user.open(query({ fen }));
    if (await page.isVisible("#traps")) await user.press("#traps");
    const listed = morris(["probe", fen, "--db", game(FIVE).folder]).matchAll(/(\S+) +draw {3}(.*)/g);
    const shown = await page.$$eval("#moves button", (buttons) => buttons.map((button) => button.ariaLabel));
    assert.ok(shown.some((label) => /draw, chances \d+%; [1-9]/.test(label)));
    assert.deepEqual(shown.filter((label) => label.includes("draw")), [...listed].map(([, move, traps]) => `${move}, draw, ${traps}`));
  });

  test("fits a phone, upright and on its side", async () => {
    await user.paste("1. a7 b6 2. d7 d6 3. g7xb6 (3. g7xd6) f6");
    await page.setViewportSize({ width: 320, height: 568 });
    for (const button of ["#show-stats", "#show-analyse", "#show-setup"]) {
      await user.press(button);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth), button);
    }
    assert.ok(await page.$eval(".bars", (bars) => parseFloat(getComputedStyle(bars).fontSize) >= 12));
    await page.setViewportSize({ width: 667, height: 320 });
    const { y, height } = await page.locator("#board").boundingBox();
    assert.ok(y >= 0 && y + height <= 320 && height > 280);
  });

  test("the focus always has a place, each list is one Tab stop, and Alt+← is the browser's", async () => {
    const targets = ["#moves button", "#moves button", "#history button", "#first", "#last", "#show-setup", "#setup-cancel", "#show-setup", "#setup-done", "#show-stats", "#grid button"];
    for (const target of targets) {
      await page.focus(target);
      await user.key("Enter");
      assert.ok(await page.evaluate(() => document.activeElement !== document.body && document.activeElement.checkVisibility()), target);
    }
    await user.paste("1. a7 b6 2. d7");
    assert.equal(await user.count(':is(#moves, #history, #board) button:not([tabindex="-1"])'), 3);
    for (const target of ["#board button", "#moves button", "#new"]) {
      const press = (element) => element.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft", altKey: true, bubbles: true, cancelable: true }));
      assert.ok(await page.$eval(target, press), target);
    }
  });

  test("a move that blocks the opponent is said to end the game", async () => {
    await user.open(query({ fen: "********/@*@*****/OOO@*@*O b" }));
    assert.equal(await user.text("#verdict"), "Black to move wins: one move ends the game");
    assert.equal(await page.getAttribute("#moves button", "aria-label"), "a1-a4, win, and the game ends");
  });

  test("a move that lacks its capture is the one that is blamed", async () => {
    await user.paste("1. a7 b6 2. d7 d6 3. g7 f6");
    assert.match(await user.text("#problem"), /White's g7.*lacks its capture/);
  });

  test("the arrow keys reach a variation", async () => {
    await user.paste("1. a7 b6 (1... d6 2. g1) 2. d7");
    await page.focus('#history [aria-current="true"]');
    for (const key of ["ArrowLeft", "Enter"]) await user.key(key);
    assert.equal(user.line(), "a7 d6 g1");
  });

  test("a shared address outlasts a failed request, and a reply from something else is named", async () => {
    const questions = /\/page\/read|\/reader_bg\.wasm/;
    await page.context().route(questions, (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html>" }));
    await user.open("?moves=a7+b6");
    assert.match(await user.text("#problem"), /is not from morris|sends something else/);
    await page.context().unroute(questions);
    await Promise.all([page.waitForEvent("load"), page.click("#offer")]).then(user.settled);
    assert.equal(await user.moves(), "a7 b6");
  });

  test("it goes on while the browser refuses history entries, and then catches up", async () => {
    await user.click("d6");
    await page.evaluate(() => {
      history.pushState = history.replaceState = () => {
        throw new DOMException("more than 100 times per 10 seconds", "SecurityError");
      };
      delete URLSearchParams.prototype.size;
    });
    await user.press("#new");
    await user.click("a7 b6");
    assert.deepEqual([await user.moves(), user.line()], ["a7 b6", "d6"]);
    await page.evaluate(() => delete history.pushState && delete history.replaceState);
    await page.waitForURL(/moves=a7\+b6$/);
    await user.goBack();
    assert.equal(await user.moves(), "d6");
  });

  test("a wide font cuts nothing off", async () => {
    await page.evaluate(() => (document.documentElement.style.fontFamily = "DejaVu Sans"));
    for (const [width, height] of [[1280, 800], [900, 700], [360, 640]]) {
      await page.setViewportSize({ width, height });
      for (const mode of ["play", "puzzle", "setup", "analyse"]) {
        await user.press(`#show-${mode}`);
        const cut = await page.$$eval("#status, #summary, .player, .toolbar, nav, nav button", (all) =>
          all.filter((one) => one.scrollHeight > one.clientHeight + 1 || one.scrollWidth > one.clientWidth + 1).map((one) => one.outerHTML),
        );
        assert.deepEqual(cut, [], `${mode} at ${width}`);
      }
    }
  });
});
