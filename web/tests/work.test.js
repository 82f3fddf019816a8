// The page keeps the user's work, and says of it only what is true.

import assert from "node:assert/strict";
import { test } from "node:test";
import { FIGURE_9, onBothBackends, onPhone, probe, query } from "./user.js";

/** Black slips, and so does White. */
const SLIPS = `[FEN "${FIGURE_9} b"]\n\n1... g4-c4 2. d7-c3 c4-b2 3. c3-e3 b2-f6 4. e3-b6`;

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

  test("on a phone, a tap on a message starts no game", async () => {
    const phone = await onPhone(page.context().browser(), user.address);
    await phone.open("?moves=a7+b6+d7+d6+a1+f6xa1+a1+c3+g7&play=white&level=1");
    const before = phone.line();
    await phone.page.tap("[data-point=d6]", { force: true }).then(phone.settled);
    const { x, y, width, height } = await phone.page.locator("#banner").boundingBox();
    for (const share of [0.1, 0.5, 0.8]) await phone.page.touchscreen.tap(x + share * width, y + 4).then(phone.settled);
    await phone.page.touchscreen.tap(x + 0.8 * width, y + height / 2).then(phone.settled);
    assert.deepEqual([phone.line(), await phone.page.isVisible("#banner")], [before, true]);
    await phone.page.context().close();
  });

  test("on a phone, the verdict and the board are in view after Show its value, Load and Next mistake", async () => {
    const phone = await onPhone(page.context().browser(), user.address);
    await phone.open(query({ fen: `${FIGURE_9} b` }));
    await phone.tap("#show-setup");
    for (const button of ["#setup-done", "#load", "#next-mistake", "#best-line"]) {
      if (button === "#load") await phone.page.fill("#pasted", SLIPS);
      await phone.tap(button);
      assert.deepEqual([await phone.isInView("#status"), await phone.isInView("#board")], [true, true], button);
      if (button === "#next-mistake") assert.ok((await phone.text("#remark")).startsWith(await phone.text("#prompt")));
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

  test("each mode keeps its work through 500 moves, changes of mode, Backs and reloads", async () => {
    let seed = 11;
    const below = (end) => (seed = (seed * 48271) % 2147483647) % end;
    /** What each mode was left with, and what each entry of the browser's history shows. */
    const [work, entries] = [{}, []];
    const shown = async () => ({ name: await mode(), stones: await board(), address: page.url() });
    const keep = async () => {
      const now = await shown();
      entries[entries.length - 1] = work[now.name] = now;
    };
    for (const [name, points] of Object.entries({ analyse: "a7 b6", play: "d6", puzzle: "", setup: "g1 c3" })) {
      await user.press(`#show-${name}`);
      if (points) await user.click(points);
      entries.push(null);
      await keep();
    }
    const move = async () => {
      const points = '.point[aria-disabled="false"]';
      const count = await user.count(points);
      if (count > 0) await user.press(`${points} >> nth=${below(count)}`);
      else if ((await mode()) === "puzzle") await user.press("#again");
      await keep();
    };
    const changeMode = async () => {
      const name = Object.keys(work)[below(4)];
      if (name !== (await mode())) entries.push(work[name]);
      await user.press(`#show-${name}`);
    };
    const back = async () => {
      if (entries.length === 1 || !(await page.evaluate(() => navigation.canGoBack))) return;
      entries.pop();
      await user.goBack();
      work[entries.at(-1).name] = entries.at(-1);
    };
    const actions = [move, move, move, move, changeMode, changeMode, changeMode, back, user.reload, () => user.press("#show-stats").then(user.goBack)];
    for (let step = 0; step < 500; step += 1) {
      await actions[below(actions.length)]();
      const [now, expected] = [await shown(), entries.at(-1)];
      assert.deepEqual([now.name, now.stones], [expected.name, expected.stones], `step ${step}`);
      if (now.name !== "setup") assert.equal(now.address, expected.address, `step ${step}`);
    }
  });

  test("the longest win, the best line, a punishment and a missed win can be stepped through and saved", async () => {
    await user.press("#show-stats");
    await user.press('#grid button[title^="3 against 3"]');
    const plies = probe(await user.fen()).to_capture;
    assert.equal((await user.moves()).split(" ").length, plies);
    await user.press("#last");
    assert.match(await user.text("#verdict"), /won|wins/);
    assert.ok((await user.pgn()).includes((await user.moves()).split(" ").at(-1)));

    await user.paste(SLIPS);
    await user.press("#first");
    await user.press("#best-line");
    await user.press("#forward");
    assert.equal(user.line(), probe(`${FIGURE_9} b`).best_line.join(" "));
    assert.match(await user.pgn(), /g4-c4 \(1\.\.\. d5-a7/);

    for (const [button, words] of [["#missed-win", /Better: /], ["#punishment", /Punished by: /]]) {
      await user.paste(SLIPS);
      await user.press("#first");
      do await user.press("#next-mistake");
      while ((await page.getAttribute(button, "aria-disabled")) === "true");
      const [remark, before] = [await user.text("#remark"), user.line()];
      assert.match(remark, words);
      await user.press(button);
      const last = user.line().split(" ").at(-1);
      assert.ok(user.line() !== before && remark.includes(last), `${last} in ${remark}`);
      assert.ok((await user.pgn()).includes(last));
    }
  });

  test("Play says when a move gives something away, if that is asked for", async () => {
    const [fen, slip] = ["@@******/*****@**/OO*O**** w", "d7 c3"];
    await user.open(query({ fen, play: "white", level: 10 }));
    assert.equal(await page.isChecked("#warns"), false);
    await user.press("#warns");
    await user.reload();
    await user.click(slip);
    assert.deepEqual([user.line(), await user.text("#prompt")], ["d7-c3", "Take it back, or play on."]);
    assert.match(await user.text("#verdict"), /^d7-c3 (loses|gives the win away)/);
    await user.press("#take-back");
    assert.equal(user.line(), "");
    await user.click(slip);
    await user.press("#play-anyway");
    assert.equal(user.line().split(" ").length, 2);

    await user.open(query({ play: "white", level: 10 }));
    await user.press("#warns");
    await user.click("d6");
    assert.equal(user.line().split(" ").length, 2);
  });

  test("a link to a half-made move has that move, and the later ones", async () => {
    await user.paste("1. a7 b6 2. d7 d6 3. g1 f4");
    await user.press("#back");
    await user.press("#back");
    await user.click("g7");
    const [link, stones] = [page.url(), await board()];
    for (const open of [() => user.open(`${new URL(link).search}&anyone`), () => user.press("#new").then(() => user.paste(link))]) {
      await open();
      assert.deepEqual([await user.moves(), await board(), await user.count(".point.target")], ["a7 b6 d7 d6 g1 f4", stones, 2]);
    }
  });

  test("a hint's words go with its stars", async () => {
    await user.open(query({ fen: "@@******/*****@**/OO*O**** w", play: "white" }));
    await user.press("#hint");
    const stones = await page.$$eval(".point.movable", (all) => all.map((one) => [one.dataset.point, Boolean(one.querySelector(".star"))]));
    assert.match(await user.text("#prompt"), /★/);
    await user.click(stones.find(([, isStarred]) => !isStarred)[0]);
    assert.deepEqual([await user.count(".star"), await user.text("#prompt")], [0, "Now choose where it goes."]);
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
    await user.paste(SLIPS);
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
