// One way to wait, stop, fail and try again, on the server's page.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, serve } from "./harness.js";
import { FIVE, game, visit } from "./user.js";

let browser, backend;
before(async () => ([browser, backend] = await Promise.all([launch(), serve(game(FIVE).folder)])));
after(() => (backend.server.kill(), browser.close()));

async function playing(context) {
  const user = await visit(browser, `${backend.address}/`);
  context.after(() => user.page.context().close());
  await user.open("?play=white");
  return user;
}

test("a failure after the program's move offers to try again, and the game goes on", async (context) => {
  const user = await playing(context);
  await user.page.route(/page\/board\?.*moves=d6\+/, (route) => route.abort(), { times: 1 });
  await user.click("d6");
  assert.deepEqual([await user.text("#verdict"), await user.text("#offer")], ["morris could not move", "Try again"]);
  await user.press("#offer");
  assert.deepEqual([await user.text("#verdict"), await user.page.isVisible("#banner")], ["Your turn", false]);
});

test("Stop ends the user's own move that hangs, and those behind it", async (context) => {
  const user = await playing(context);
  await user.page.route(/page\/board/, () => {}, { times: 1 });
  for (const point of ["d6", "a1"]) await user.page.click(`[data-point=${point}]`);
  await user.page.waitForSelector("#activity");
  await user.press("#stop");
  assert.deepEqual([user.line(), await user.page.isVisible("#activity"), await user.text("#problem")], ["", false, "You have stopped that."]);
  await user.click("g7");
  assert.match(user.line(), /^g7 \w\w$/);
});
