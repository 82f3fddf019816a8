// The explorer in a real browser, on small games. Every test runs against both backends.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import { launch } from "./harness.js";
import { BACKENDS, FIVE, game, morris, visit } from "./user.js";

const FIGURE_9 = "@*******/********/OO@O**@*";
const MISTAKEN = `[FEN "${FIGURE_9} w"]\n\n1. d7-c3 a4-a7`;
const probe = (...words) => JSON.parse(morris(["probe", "--json", "--db", game(FIVE).folder, ...words]));
const query = (fields) => `?${new URLSearchParams(fields)}`;

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

for (const [name, start] of Object.entries(BACKENDS)) {
  describe(name, () => {
    let backend, user, page;
    before(async () => (backend = await start(FIVE)));
    after(() => backend.stop());
    beforeEach(async () => {
      ({ page } = user = await visit(browser, backend.address, { viewport: { width: 1280, height: 1200 } }));
      await user.open();
    });
    afterEach(async () => {
      await page.context().close();
      assert.deepEqual(user.errors, []);
    });

    /** Runs a part of a test against another game. */
    async function under(switches, body) {
      const other = await start(switches);
      const visitor = await visit(browser, other.address);
      await body(visitor).finally(other.stop);
      await visitor.page.context().close();
    }

    test("draws a board of two rings, and plays and sets up on it", () =>
      under("--variant five --draw-after 100", async (visitor) => {
        await visitor.open();
        assert.deepEqual([await visitor.count(".point"), await visitor.count("#board line")], [16, 12]);
        await visitor.open(query({ fen: "**@*@*@*/********/OO*****O w" }));
        await visitor.click("d7 d5");
        const played = await visitor.fen();
        assert.match(played, /^O\*@\*@\*@\*\/\*{8}\/\*O\*{5}O b/);
        await visitor.page.click("#set-up");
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

    test("Back undoes New game, Load, Set up, a puzzle and a click in Statistics", async () => {
      await user.click("a7 b6");
      const setUp = () => user.press("#set-up").then(() => user.press("#setup-done"));
      const pair = () => user.press("#show-stats").then(() => user.press('#grid button[title^="5 against 5"]'));
      for (const leave of [() => user.press("#new"), () => user.paste("1. d6"), setUp, () => user.press("#puzzle"), pair]) {
        await leave();
        assert.notEqual(await user.moves(), "a7 b6");
        await user.goBack();
        assert.equal(await user.moves(), "a7 b6");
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

    test("a reload keeps names and comments as text, the tab, the sides and the level", async () => {
      const [player, comment] = ["<img src=x onerror=alert(1)>", "<b>oops</b>"];
      await user.paste(`[White "${player}"]\n\n1. d6 f4 {${comment}} *`);
      await page.selectOption("#level", "3");
      await user.press("#program-black");
      await user.press("#show-stats");
      await user.reload();
      assert.ok(await page.isVisible("#grid"));
      await user.press("#show-explorer");
      assert.deepEqual([await user.text("#names"), await user.text("#remark"), await page.inputValue("#level")], [player, comment, "3"]);
      assert.equal(await page.getAttribute("#program-black", "aria-pressed"), "true");
      assert.equal(await user.count("#analysis img, #analysis b"), 0);
    });

    test("a game of an unknown variant is read on request", async () => {
      await user.paste('[Variant "Custom"]\n\n1. d6 f4 *');
      assert.deepEqual([await user.moves(), /Custom/.test(await user.text("#problem"))], ["", true]);
      await user.press("#offer");
      assert.equal(await user.moves(), "d6 f4");
    });

    test("a game that is stored as a tree, under the name of its rules, opens whole", async () => {
      const moves = [[0, ""], [0, "a7"], [1, "b6", "mine", [2]], [1, "d6"], [2, "d7"]];
      const nodes = moves.map(([parent, move, comment = "", glyphs = []]) => ({ parent, move, comment, glyphs }));
      const entry = JSON.stringify({ time: 1e12, tree: { fen: null, tags: [["White", "Zoë"]], result: "1-0", nodes } });
      const keys = ["(5 stones, drawn after 100 plies without a capture) k3x", "k4y"].map((rest) => `morris game Nine Men's Morris ${rest}`);
      await page.evaluate(([keys, entry]) => keys.forEach((key) => localStorage.setItem(key, entry)), [keys, entry]);
      for (let visit = 0; visit < 2; visit += 1) {
        await user.open(`?visit=${visit}`);
        await page.click("#archive summary");
        await user.press('#earlier button:has-text("Zoë")');
        assert.match(await user.pgn(), /White "Zoë"[^]*1\. a7 b6 \$2 {mine} \(1\.\.\. d6\) 2\. d7 1-0/);
      }
      // The game of other rules waits for its own tables.
      assert.deepEqual(await page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("morris game"))), [keys[1]]);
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
      const places = () => page.$$eval("#board, #steps button, #moves, #history, #load, #program-white", (all) => all.map((one) => JSON.stringify(one.getBoundingClientRect())));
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

    test("the program moves when it should, and only then", async () => {
      await page.focus("#program-neither");
      for (const key of ["ArrowDown", "Tab", "ArrowDown", "Tab", "Enter"]) await user.key(key);
      assert.equal(await user.moves(), "");
      await page.focus("[data-point=a7]");
      for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await user.key(key);
      assert.match(await user.moves(), /^d6 \w\w$/);
      await user.press("#back");
      assert.match(await user.text("#white-player"), /to move[^]*5 in hand/);
      await user.press("#history button");
      assert.match(await user.text("#prompt"), /the program's turn/);
      await user.click("g1");
      assert.match(await user.text("#problem"), /The program plays Black/);

      await user.paste("1. a7");
      assert.equal(await user.count("#history button"), 2);
      await user.press("#set-up");
      await user.press("#setup-clear");
      await user.click("a7 d7 g4 b4 a1 a1 d1 d1 f4 f4 c3 c3");
      await page.selectOption("#setup-turn", "black");
      await user.press("#setup-done");
      assert.equal(await user.count("#history button"), 1);
      await user.press("#program-white");
      await user.press("#show-stats");
      await user.press('#grid button[title^="5 against 5"]');
      assert.equal(await user.count("#history button"), 1);
    });

    test("a move that draws by repetition is shown as a draw, and the program plays it", async () => {
      await user.open(query({ fen: "********/**@*****/OO@O**@* w", moves: "g1-c3 f4-d5 c3-g1 d5-f4 g1-c3 f4-d5 c3-g1" }));
      assert.equal(probe(await user.fen()).outcome, "loss");
      assert.equal(await page.getAttribute("#moves button", "aria-label"), "d5-f4, draw, by repetition");
      await user.press("#program-black");
      assert.equal(await user.text("#verdict"), "Draw by threefold repetition");
    });

    test("Set up empties hands that no longer fit, keeps a capture, and refuses the impossible", async () => {
      await user.press("#set-up");
      await user.click("a7 d7 g4 b2 a1 a1 d1 d1 b4 b4");
      await user.press("#setup-done");
      assert.match(await user.fen(), / 4 0 3 0 /);
      await user.paste("a7 b6 d7 d6 g7");
      await user.press("#set-up");
      await user.press("#setup-done");
      assert.match(await user.text("#prompt"), /Take a stone/);
      await user.press("#set-up");
      await page.fill("#white-hand", "4");
      await user.press("#setup-done");
      assert.match(await user.text("#problem"), /White has 3 on the board and 4 in hand/);
      await user.press("#setup-clear");
      await user.press("#setup-done");
      assert.match(await user.text("#problem"), /No game has this position/);
      assert.ok(await page.isVisible("#setup"));
    });

    test("with outcomes only, it says why ▲ may repeat, and names the command that helps", () =>
      under("--stones 3", async (visitor) => {
        await visitor.open(query({ fen: `${FIGURE_9} b`, moves: "d5-a7" }));
        assert.match(await visitor.text("#prompt"), /no distances.*for ever/);
        await visitor.press("#program-black");
        assert.doesNotMatch(await visitor.text("#problem"), /`/);
        await visitor.press("#show-stats");
        assert.match(await visitor.text("#stats-note code"), /^morris (solve --stones 3 --distance --db .+|pack --play)$/);
      }));

    test("counts plies under a limit, and says when they run out", async () => {
      const at = (counter) => query({ fen: `${FIGURE_9} b m s 3 0 3 0 0 ${counter} 1` });
      await user.open(at(4));
      assert.equal(await user.text("#verdict"), "Black to move loses, with 26 plies to the next capture");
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
      const listed = morris(["probe", fen, "--db", game(FIVE).folder]).matchAll(/(\S+) +draw {3}(.*)/g);
      const shown = await page.$$eval("#moves button", (buttons) => buttons.map((button) => button.ariaLabel));
      assert.ok(shown.some((label) => /draw, chances \d+%; [1-9]/.test(label)));
      assert.deepEqual(shown.filter((label) => label.includes("draw")), [...listed].map(([, move, traps]) => `${move}, draw, ${traps}`));
    });

    test("a puzzle hides its values until it is answered, and judges the answer", async () => {
      await user.press("#puzzle");
      assert.match(await user.text("#prompt"), /one move (wins|saves the draw)/);
      assert.equal(await user.count("#explorer .chip"), 0);
      const { moves } = probe(await user.fen());
      for (const [{ move }, verdict] of [[moves.at(-1), /^Wrong.*Better: /], [moves[0], /^Right/]]) {
        await user.click(move.split(/[-x]/).join(" "));
        assert.match(await user.text("#remark"), verdict);
        await user.press("#first");
      }
    });

    test("fits a phone, upright and on its side", async () => {
      await user.paste("1. a7 b6 2. d7 d6 3. g7xb6 (3. g7xd6) f6");
      await page.setViewportSize({ width: 320, height: 568 });
      for (const button of ["#show-stats", "#show-explorer", "#set-up"]) {
        await user.press(button);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth), button);
      }
      assert.ok(await page.$eval(".bars", (bars) => parseFloat(getComputedStyle(bars).fontSize) >= 12));
      await page.setViewportSize({ width: 667, height: 320 });
      const { y, height } = await page.locator("#board").boundingBox();
      assert.ok(y >= 0 && y + height <= 320 && height > 280);
    });

    test("the focus always has a place, each list is one Tab stop, and Alt+← is the browser's", async () => {
      const targets = ["#moves button", "#moves button", "#history button", "#first", "#last", "#set-up", "#setup-cancel", "#set-up", "#setup-done", "#show-stats", "#grid button"];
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
        () => any(":is(#new, #set-up, #setup-done, #setup-cancel, nav button, #grid button, #offer)"),
        () => any(":is(#show-explorer, #setup-done, .choices button)"),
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
      await user.press("#show-explorer");
      const recall = async () => {
        const { all, buttons } = await line();
        assert.equal(await user.count("#history button"), buttons);
        all.forEach((one) => entered.delete(one));
      };
      await recall();
      for (let left = Infinity; left > 0; left -= 1) {
        await page.click("#archive summary");
        await page.waitForTimeout(50).then(user.settled);
        left = Math.min(left, await user.count("#earlier button"));
        // The oldest each time, since opening a game makes it the newest.
        await user.press("#earlier li:last-child button");
        await recall();
      }
      entered.delete("null");
      assert.deepEqual([...entered], []);
    });
  });
}
