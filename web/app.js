// The explorer: the game being shown, and what each click and key does to it.

import * as api from "./api.js";
import { Board } from "./board.js";
import { byId, capitalised, say, typed } from "./dom.js";
import { drawHistory, drawMoves, drawPlayers } from "./panels.js";
import { Setup } from "./setup.js";
import { drawStats } from "./stats.js";

/** @type {api.Notes} */
const NO_NOTES = { tags: [], comments: {} };

const rules = await api.rules();
const board = new Board(rules, (point) => enqueue(() => choose(point)));
const setup = new Setup(rules, board);
const opponent = typed("opponent", HTMLSelectElement);

/** @type {api.Game} */
let game = { fen: null, moves: [] };
let view = await api.view(game);
let notes = NO_NOTES;
/** @type {string | null} The stone that is about to move. */
let selected = null;
let queue = Promise.resolve();
let waiting = 0;

/**
 * Runs actions one after another, so that each sees the position that the last one left.
 * @param {() => Promise<void> | void} action
 */
function enqueue(action) {
  waiting += 1;
  document.body.ariaBusy = "true";
  queue = queue
    .then(action)
    .catch((error) => complain(error.message))
    .finally(() => (document.body.ariaBusy = String(--waiting > 0)));
}

/** @param {string | null} problem */
function complain(problem) {
  say("problem", problem && capitalised(problem));
  if (problem) byId("problem").scrollIntoView({ block: "nearest" });
}

/**
 * Shows a game after `at` of its moves. A game that the server refuses changes nothing.
 * @param {api.Game} next
 * @param {number} [at]
 * @param {api.Notes} [nextNotes]
 */
async function show(next, at, nextNotes = notes) {
  view = await api.view(next, at);
  game = { fen: next.fen, moves: view.history.map((played) => played.move) };
  [notes, selected, setup.isOpen] = [nextNotes, null, false];
  const query = String(api.query(game, view.at));
  history.replaceState(null, "", query ? `?${query}` : location.pathname);
  showTab("explorer");
  complain(view.problem);
  drawPlayers(view);
  drawMoves(view, (step) => enqueue(() => play(step.move)));
  drawHistory(view, notes, (turns) => enqueue(() => show(game, turns)));
  drawBoard();
}

/**
 * The step that a click on a point makes at once.
 * @param {string} point
 * @returns {api.Step | undefined}
 */
function stepTo(point) {
  return view.steps.find((step) => step.from === selected && (step.to ?? step.takes[0]) === point);
}

function drawBoard() {
  const last = view.history[view.at - 1]?.to;
  board.draw((point) => {
    const stone = /** @type {const} */ (["white", "black"]).find((side) => view[side].points.includes(point));
    const [step, bestFromHere] = [stepTo(point), view.steps.find(({ from }) => from === point)];
    const mark = point === selected ? "selected" : step && stone ? "target" : point === last ? "last" : undefined;
    return { stone, mark, value: step ?? (selected ? undefined : bestFromHere), active: Boolean(step ?? bestFromHere) };
  });
}

/** @param {string} point */
async function choose(point) {
  if (setup.isOpen) return setup.cycle(point);
  const step = stepTo(point);
  if (step) return play(step.move);
  selected = point !== selected && view.steps.some(({ from }) => from === point) ? point : null;
  drawBoard();
}

/**
 * Makes a move. One that leaves the game's own line replaces the rest of it.
 * @param {string} move
 */
async function play(move) {
  if (game.moves[view.at] === move) {
    await show(game, view.at + 1);
  } else {
    const comments = Object.fromEntries(Object.entries(notes.comments).filter(([at]) => Number(at) <= view.at));
    await show({ ...game, moves: [...game.moves.slice(0, view.at), move] }, undefined, { ...notes, comments });
  }
  await reply();
}

async function reply() {
  if (opponent.value !== view.turn || view.over) return;
  const { move } = await api.reply({ ...game, moves: game.moves.slice(0, view.at) });
  if (move) await play(move);
}

async function paste() {
  const pasted = await api.read(typed("pasted", HTMLTextAreaElement).value);
  await show(pasted, undefined, pasted);
  if (pasted.fault) complain(`The game is shown up to a fault on ${pasted.fault}`);
  else if (pasted.games > 1) complain(`This is the first of ${pasted.games} games.`);
}

/** @param {"explorer" | "stats"} shown */
function showTab(shown) {
  for (const tab of ["explorer", "stats"]) {
    byId(tab).hidden = tab !== shown;
    byId(`show-${tab}`).ariaPressed = String(tab === shown);
  }
}

/** @type {(fen: string | null) => Promise<void>} */
const start = (fen) => show({ fen, moves: [] }, 0, NO_NOTES);

/** @type {Record<string, () => Promise<void> | void>} */
const CLICKS = {
  first: () => show(game, 0),
  back: () => show(game, Math.max(view.at - 1, 0)),
  forward: () => show(game, view.at + 1),
  last: () => show(game),
  new: () => start(null).then(reply),
  "set-up": () => setup.open(view),
  "setup-cancel": () => show(game, view.at),
  "show-explorer": () => showTab("explorer"),
  "show-stats": () => drawStats(rules, (fen) => enqueue(() => start(fen))).then(() => showTab("stats")),
};
/** @type {Record<string, () => Promise<void>>} */
const FORMS = { paste, setup: () => start(setup.fen()) };
/** @type {Record<string, string>} */
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" };

for (const [id, action] of Object.entries(CLICKS)) byId(id).onclick = () => enqueue(action);
for (const [id, action] of Object.entries(FORMS)) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    enqueue(action);
  };
}
opponent.onchange = () => enqueue(reply);
document.onkeydown = (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
  const isPlain = !(event.altKey || event.ctrlKey || event.metaKey);
  if (event.key in KEYS && isPlain && !isTyping && !setup.isOpen && !byId("explorer").hidden) {
    event.preventDefault();
    enqueue(CLICKS[KEYS[event.key]]);
  }
};

say("title", rules.name);
byId("goal").hidden = rules.limit === null;
document.title = `${rules.name} explorer`;
const address = new URLSearchParams(location.search);
const shared = { fen: address.get("fen"), moves: address.get("moves")?.split(" ") ?? [] };
// The empty board first, so that a bad address still leaves a page to use.
enqueue(() => start(null));
if (address.size > 0) enqueue(() => show(shared, address.has("at") ? Number(address.get("at")) : undefined));
