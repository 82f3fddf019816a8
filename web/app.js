// Starting the page, and which button or key does what.

import { ask, seed } from "./api.js";
import { store } from "./backend.js";
import { byId, complain, isPlain, onPress, typed } from "./dom.js";
import { Explorer } from "./explorer.js";
import { ROOT, blank } from "./outline.js";
import { offerPack } from "./pack.js";
import { enqueue } from "./queue.js";
import { stored } from "./session.js";
import { adopt, copy, download, drawArchive, paste } from "./sharing.js";

/** No puzzle is asked to be deeper than this: such ones take long to find. */
const DEEPEST_PUZZLE = 24;

/** @type {Explorer | undefined} Until the tables are open, there is none. */
let explorer;

/** Shows the present entry of the browser's history, or else its address. */
async function resume() {
  if (!explorer) return;
  const session = stored(explorer.rules.key);
  if (session) return explorer.show(session);
  // A game under other rules keeps its entry, for when its pack is open again.
  if (history.state?.outline) return explorer.start(await blank());
  const hasGame = ["fen", "moves"].some((field) => new URLSearchParams(location.search).has(field));
  const read = hasGame ? await ask("read", { text: location.href }).catch((error) => String(error.message)) : null;
  if (read && typeof read !== "string") await adopt(explorer, read, "replaceState");
  else await explorer.start(await blank(), {}, "replaceState");
  complain(typeof read === "string" ? `${read}.` : (read?.fault ?? null));
}

async function open() {
  const rules = await ask("rules");
  explorer = await Explorer.open(rules);
  byId("title").textContent = byId("title").title = rules.name;
  document.title = `${rules.name} explorer`;
  byId("goal").textContent = rules.limit ? " Numbers count plies to the next capture." : rules.distances_advice ? "" : " Numbers count plies.";
  byId("counter").hidden = rules.limit === null;
  await resume();
}

/** @type {(explorer: Explorer, program: import("./api.js").Side | "") => Promise<void>} */
function assign(explorer, program) {
  const advice = explorer.rules.distances_advice;
  if (program && advice) throw new Error(`The program needs distances to play, and these tables have none; ${advice}.`);
  return explorer.change({ program }, true);
}

/** @param {Explorer} explorer */
async function setPuzzle(explorer) {
  byId("prompt").textContent = "Playing games out, to find a puzzle.";
  const least = (explorer.session.puzzle?.distance ?? 0) + 1;
  const puzzle = await ask("puzzle", { least: Math.min(least, DEEPEST_PUZZLE), seed: seed() }).catch(async (error) => {
    await explorer.change({});
    throw error;
  });
  await explorer.start(await blank(puzzle.fen), { puzzle, program: "" });
}

/** @typedef {(explorer: Explorer) => Promise<unknown> | void} Action */

/** @type {Record<string, Action>} These may be pressed again at once. */
const STEPS = {
  first: (explorer) => explorer.goTo(ROOT),
  back: (explorer) => explorer.back(),
  forward: (explorer) => explorer.forward(),
  last: (explorer) => explorer.goTo(explorer.session.tip),
};

/** @type {Record<string, Action>} */
const BUTTONS = {
  new: async (explorer) => explorer.start(await blank()),
  puzzle: setPuzzle,
  "set-up": ({ setup, scene }) => setup.open(scene.position),
  "setup-done": async (explorer) => adopt(explorer, await ask("read", { text: explorer.setup.fen() })),
  "setup-cancel": (explorer) => explorer.change({}),
  "show-explorer": (explorer) => explorer.change({ tab: "explorer" }),
  "show-stats": (explorer) => explorer.change({ tab: "stats" }),
  "program-neither": (explorer) => assign(explorer, ""),
  "program-white": (explorer) => assign(explorer, "white"),
  "program-black": (explorer) => assign(explorer, "black"),
  "let-move": (explorer) => explorer.change({}, true),
  load: paste,
  copy,
  save: download,
};

/** @type {Record<string, string>} */
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" };

/** @type {(action: Action) => void} */
const act = (action) => enqueue(() => explorer && action(explorer));

for (const [id, action] of Object.entries(STEPS)) byId(id).onclick = () => act(action);
for (const [id, action] of Object.entries(BUTTONS)) onPress(byId(id), () => act(action));
for (const form of document.forms) form.onsubmit = (event) => event.preventDefault();
onPress(byId("dismiss"), () => complain(null));
byId("archive").ontoggle = () => act(drawArchive);
byId("level").onchange = () => {
  const level = Number(typed("level", HTMLSelectElement).value);
  act((explorer) => explorer.change({ level }));
};
document.onkeydown = (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (event.key === "Escape") complain(null);
  if (event.key in KEYS && isPlain(event) && !isTyping && !explorer?.setup.isOpen && !byId("explorer").hidden) {
    event.preventDefault();
    act(STEPS[KEYS[event.key]]);
  }
};
window.onpopstate = () => {
  explorer?.leave();
  enqueue(resume);
};

if (store) offerPack(store, (opening) => enqueue(() => opening.then(open)));
enqueue(() =>
  open().catch((error) => complain(error.message, { label: "Try again", act: () => location.reload() })),
);
