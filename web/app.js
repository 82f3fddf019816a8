// Starting the page, and which button or key does what.

import { ask, stopAsking } from "./api.js";
import { store } from "./backend.js";
import { byId, complain, isPlain, make, onPress, withCode } from "./dom.js";
import { drawEarlier } from "./earlier.js";
import { Explorer, MODES } from "./explorer.js";
import { startGame } from "./modes/play.js";
import { startPuzzle } from "./modes/puzzle.js";
import { startSetup } from "./modes/setup.js";
import { blank, isBlank } from "./outline.js";
import { offerPack } from "./pack.js";
import { enqueue } from "./queue.js";
import { ANALYSING, stored } from "./session.js";
import { copy, download, follow } from "./sharing.js";

/** @typedef {(explorer: Explorer) => Promise<unknown> | void} Action */

/** @type {Explorer | undefined} Until the tables are open, there is none. */
let explorer;

/** @param {Explorer} explorer A failure that may pass leaves the address as it is, for another try. */
async function openAddress(explorer) {
  const query = new URLSearchParams(location.search);
  const text = query.has("fen") || query.has("moves") ? location.href : "?moves=";
  const read = await ask("read", { text }).catch((error) => (error.isRefusal ? String(error.message) : Promise.reject(error)));
  if (typeof read === "string") await explorer.start(await blank(), {}, "replaceState");
  else await follow(explorer, read, query, "replaceState");
  if (query.has("stats")) await explorer.change({ showsStats: true });
  const fault = typeof read === "string" ? `${read}.` : read.fault;
  if (fault) complain(fault);
}

/** Shows the present entry of the browser's history, or else its address. */
async function resume() {
  const entry = stored();
  if (!explorer) return;
  if (!entry) return openAddress(explorer);
  const { session, last } = entry;
  explorer.recall(last);
  // A game under other rules keeps its entry, for when its pack is open again.
  return session.rules === explorer.rules.key ? explorer.show(session) : explorer.start(await blank());
}

async function open() {
  const rules = await ask("rules");
  explorer?.leave();
  explorer = await Explorer.open(rules);
  byId("title").textContent = byId("title").title = document.title = rules.name;
  const goal = rules.limit ? " Numbers count plies to the next capture or blockade." : " Numbers count plies.";
  byId("goal").replaceChildren(...withCode(rules.distances_advice ? " This page only analyses: it has no distances to play by." : goal));
  byId("primer").replaceChildren(...rules.summary.map((sentence) => make("li", "", sentence)));
  [byId("counter").hidden, byId("traps").hidden] = [rules.limit === null, !rules.is_pack];
  await resume();
}

/** @type {(work: () => Promise<void>) => void} Without this work there is no page, so its failure offers a reload. */
const attempt = (work) => enqueue(() => work().catch((error) => complain(error.message, { label: "Try again", act: () => location.reload() })));

/** @type {Action} Analyses the game that is being played. */
const review = ({ session, returnTo }) => returnTo({ ...session, mode: ANALYSING });

/** @type {Record<import("./session.js").Mode["name"], Action>} How each mode is entered from another: at the work that was left there. */
const ENTRANCES = {
  async analyse(explorer) {
    const { analyse } = explorer.last;
    if (analyse && !isBlank(analyse.outline)) return explorer.returnTo(analyse);
    return explorer.session.mode.name === "play" ? review(explorer) : explorer.start(await blank());
  },
  play: (explorer) => (explorer.last.play ? explorer.returnTo(explorer.last.play) : startGame(explorer)),
  puzzle: (explorer) => (explorer.last.puzzle ? explorer.returnTo(explorer.last.puzzle) : startPuzzle(explorer)),
  setup: startSetup,
};

/** @type {Record<string, Action>} */
const BUTTONS = {
  "show-stats": (explorer) => explorer.cover(true),
  review,
  "review-now": review,
  retry: (explorer) => explorer.retry(),
  copy,
  save: download,
};

/** @type {Record<string, string>} The buttons that step through a game. They may be pressed again at once. */
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" };

/** @type {(action: Action) => void} */
const act = (action) => enqueue(() => explorer && action(explorer));

/** @type {(name: string, id: string) => void} A mode's control does nothing in another mode. */
function control(name, id) {
  // By the time its turn comes, a redraw may have set the control back.
  const { value } = /** @type {HTMLSelectElement} */ (byId(id));
  act((own) => (own.session.mode.name === name ? MODES[own.session.mode.name].controls[id](own, own.session.mode, value) : undefined));
}

for (const [name, { controls }] of Object.entries(MODES)) {
  const enter = ENTRANCES[/** @type {keyof MODES} */ (name)];
  onPress(byId(`show-${name}`), () => act((own) => (own.session.mode.name === name ? own.cover(false) : enter(own))));
  for (const id of Object.keys(controls)) {
    if (byId(id) instanceof HTMLSelectElement) byId(id).onchange = () => control(name, id);
    else if (byId(id) instanceof HTMLInputElement) byId(id).oninput = () => control(name, id);
    else if (Object.values(KEYS).includes(id)) byId(id).onclick = () => control(name, id);
    else onPress(byId(id), () => control(name, id));
  }
}
for (const [id, action] of Object.entries(BUTTONS)) onPress(byId(id), () => act(action));
for (const form of document.forms) form.onsubmit = (event) => event.preventDefault();
onPress(byId("dismiss"), () => complain(null));
onPress(byId("stop"), () => {
  stopAsking();
  explorer?.halt();
});
byId("archive").ontoggle = window.onstorage = () => act(drawEarlier);
window.ononline = () => act((own) => own.retry());
document.onkeydown = (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (event.key === "Escape") complain(null);
  if (event.key in KEYS && isPlain(event) && !isTyping && byId("steps").offsetParent) {
    event.preventDefault();
    control("analyse", KEYS[event.key]);
  }
};
window.onpopstate = () => {
  explorer?.leave();
  attempt(resume);
};

if (store) offerPack(store, (opening) => enqueue(() => opening.then(open)));
attempt(open);
document.documentElement.dataset.started = "yes";
