// The position in hand: its players, its value and its moves.

import { byId, capitalised, chip, counted, inWords, isPlain, make, onPress, refill, typed } from "./dom.js";

/** @import { Position, Step, Trap, Values } from "./api.js" */

/** @param {Position} position */
export function drawPosition(position) {
  for (const side of /** @type {const} */ (["white", "black"])) {
    const { hand } = position[side];
    const toMove = position.turn === side && !position.ending;
    const stones = Array.from({ length: hand }, () => make("span", `stone ${side}`));
    byId(`${side}-player`).classList.toggle("to-move", toMove);
    byId(`${side}-player`).replaceChildren(
      make("strong", "", capitalised(side)),
      make("em", "", toMove ? " to move" : ""),
      make("div", "hand", make("span", "pile", ...stones), make("span", "", `${hand} in hand`)),
    );
  }
  const { counter, limit } = position;
  byId("counter").textContent = limit ? `${counter} of ${counted(limit, "ply", "plies")} without a capture` : "";
  typed("fen", HTMLInputElement).value = position.fen;
}

/** @type {(steps: Step[]) => string} */
export function invitation(steps) {
  const [places, moves] = [steps.some((step) => step.to && !step.from), steps.some((step) => step.from)];
  if (places) return moves ? "Place a stone, or choose one to move." : "Place a stone.";
  if (moves) return "Choose a stone, and then where it goes.";
  return steps.length > 0 ? "A mill is closed. Take a stone." : "";
}

/**
 * @typedef {object} Listing
 * @property {Step[]} steps
 * @property {Values | null} values
 * @property {Trap[]} traps
 * @property {string | undefined} played The mistake that is being explained.
 */

/** @type {(listing: Listing) => string[]} Best first, and draws by their chances. */
function ordered({ steps, values, traps }) {
  if (!values?.steps.length) return steps.map((step) => step.move);
  const draws = values.steps.filter((step) => step.outcome === "draw").map((step) => step.move);
  draws.sort((a, b) => traps.findIndex(({ move }) => move === a) - traps.findIndex(({ move }) => move === b));
  return values.steps.map((step) => (step.outcome === "draw" ? String(draws.shift()) : step.move));
}

/**
 * @param {Listing} listing
 * @param {boolean} isNew Whether the list was of another position until now.
 * @param {(move: string) => void} play
 */
export function drawMoves(listing, isNew, play) {
  const list = byId("moves");
  const shown = [...list.querySelectorAll("button")].map((button) => String(button.dataset.move));
  const focused = document.activeElement instanceof HTMLElement && document.activeElement.dataset.move;
  // What arrives late must not move a button from under the pointer: the order waits until it leaves.
  const isHeld = !isNew && shown.length > 0 && matchMedia("(hover: hover)").matches && list.matches(":hover");
  list.onpointerleave = isHeld ? () => drawMoves(listing, false, play) : null;

  const buttons = (isHeld ? shown : ordered(listing)).map((move) => {
    const value = listing.values?.steps.find((step) => step.move === move);
    const trap = value?.outcome === "draw" ? listing.traps.find((trap) => trap.move === move) : undefined;
    const note = value?.repeats ? "3×" : trap?.replies ? `${trap.losing_replies}/${trap.replies}` : "";
    const isPlayed = listing.played?.split("x")[0] === move || listing.played === move;
    const button = make("button", isPlayed ? "played" : "", move, make("small", "", note), value ? chip(value) : "");
    const words = [value && inWords(value), value?.repeats ? "by repetition" : trap?.words, isPlayed && "played in the game"];
    button.title = words.filter(Boolean).join(", ");
    button.ariaLabel = [move, button.title].filter(Boolean).join(", ");
    button.dataset.move = move;
    onPress(button, () => play(move));
    return button;
  });
  const current = isNew ? undefined : buttons.find((button) => button.dataset.move === focused);
  refill(list, buttons.map((button) => make("li", "", button)), current);
  if (isNew) list.scrollTop = 0;
}

byId("moves").onkeydown = (event) => {
  const buttons = [...byId("moves").querySelectorAll("button")];
  const across = buttons.filter((button) => button.offsetTop === buttons[0].offsetTop).length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[event.key];
  if (!step || !isPlain(event)) return;
  event.preventDefault();
  event.stopPropagation();
  const next = buttons[buttons.findIndex((button) => button === document.activeElement) + step];
  if (next) buttons.forEach((button) => (button.tabIndex = button === next ? 0 : -1));
  next?.focus();
};
