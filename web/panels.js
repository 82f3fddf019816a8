// Everything beside the board: the players, the moves and the game so far.

import { byId, capitalised, chip, inWords, make, say, typed } from "./dom.js";

/** @import { Notes, Step, View } from "./api.js" */

/** @param {View} view */
export function drawPlayers(view) {
  for (const side of /** @type {const} */ (["white", "black"])) {
    const { hand } = view[side];
    const toMove = view.turn === side && !view.over;
    const stones = Array.from({ length: hand }, () => make("span", `stone ${side}`));
    byId(`${side}-player`).classList.toggle("to-move", toMove);
    byId(`${side}-player`).replaceChildren(
      make("strong", "", capitalised(side)),
      make("em", "", toMove ? " to move" : ""),
      make("div", "hand", ...stones, make("span", "", `${hand} in hand`)),
    );
  }
}

/** @type {(steps: Step[]) => string} */
function prompt(steps) {
  const [places, moves] = [steps.some((step) => step.to && !step.from), steps.some((step) => step.from)];
  if (places) return moves ? "Place a stone, or choose one to move." : "Place a stone.";
  if (moves) return "Choose a stone, and then where it goes.";
  return steps.length > 0 ? "A mill is closed. Take a stone." : "";
}

/**
 * @param {View} view
 * @param {(step: Step) => void} play
 */
export function drawMoves(view, play) {
  say("verdict", view.verdict);
  say("counter", view.counter);
  say("prompt", prompt(view.steps));
  typed("fen", HTMLInputElement).value = view.fen;
  const items = view.steps.map((step) => {
    const button = make("button", "", step.move, chip(step));
    button.ariaLabel = `${step.move}, ${inWords(step)}`;
    button.onclick = () => play(step);
    return make("li", "", button);
  });
  const hadFocus = byId("moves").contains(document.activeElement);
  byId("moves").replaceChildren(...items);
  if (hadFocus) byId("moves").querySelector("button")?.focus();
}

/**
 * @param {View} view
 * @param {Notes} notes
 * @param {(at: number) => void} goTo
 */
export function drawHistory(view, notes, goTo) {
  const buttons = view.history.map((played, index) => {
    const number = played.turn === "white" ? `${played.number}.` : index === 0 ? `${played.number}…` : "";
    const glyph = !played.mistake ? "" : played.outcome === "loss" ? "??" : "?";
    const parts = [...(number ? [make("span", "number", number)] : []), played.move + glyph];
    const button = make("button", played.mistake ? "mistake" : "", ...parts);
    button.title = [played.mistake, inWords(played)].filter(Boolean).join(": ");
    button.ariaCurrent = String(index + 1 === view.at);
    button.onclick = () => goTo(index + 1);
    return button;
  });
  const [list, current] = [byId("history"), buttons[view.at - 1]];
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...(buttons.length > 0 ? buttons : [make("span", "quiet", "No moves yet.")]));
  list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
  if (hadFocus) current?.focus();

  const names = ["white", "black"].map((side) => notes.tags.find(([name]) => name.toLowerCase() === side)?.[1]);
  say("names", names.filter(Boolean).join(" – "));
  const last = view.history[view.at - 1];
  const mistake = last?.mistake && `${last.move} ${last.mistake}: ${inWords(last)}.`;
  say("remark", [mistake, notes.comments[view.at]].filter(Boolean).join(" "));
  for (const id of ["first", "back"]) typed(id, HTMLButtonElement).disabled = view.at === 0;
  for (const id of ["forward", "last"]) typed(id, HTMLButtonElement).disabled = view.at === buttons.length;
}
