// The list of the moves that can be made.

import { byId, chip, inWords, make, onPress, refill, walkWithArrows } from "./dom.js";

/** @type {import("./view.js").Scene | null} What the list is of. */
let listed = null;

/** @param {import("./api.js").Valued} value */
function noteOn(value) {
  if (!value.proved) return "3×?";
  if (value.repetition || value.allows_repetition || value.forces_repetition) return "3×";
  return value.replies ? `${value.losing_replies}/${value.replies}` : "";
}

/**
 * @param {import("./view.js").Scene} scene
 * @param {string | null} mistake A move of the record that is being explained.
 * @param {(move: string) => void} play
 */
export function drawMoves(scene, mistake, play) {
  const { session: { outline }, position, values } = scene;
  const isNew = scene !== listed;
  listed = scene;
  const played = mistake && outline.nodes[mistake].move;
  const ordered = (values?.steps.length ? values : position).steps.map((step) => step.move);
  const list = byId("moves");
  const shown = [...list.querySelectorAll("button")].map((button) => String(button.dataset.move));
  const focused = document.activeElement instanceof HTMLElement && document.activeElement.dataset.move;
  // What arrives late must not move a button from under the pointer: the order waits until it leaves.
  const isHeld = !isNew && shown.length > 0 && matchMedia("(hover: hover)").matches && list.matches(":hover");
  list.onpointerleave = isHeld ? () => drawMoves(scene, mistake, play) : null;
  list.ariaBusy = "false";

  const buttons = (isHeld ? shown : ordered).map((move) => {
    const value = values?.steps.find((step) => step.move === move);
    const note = value ? noteOn(value) : "";
    const isPlayed = played?.split("x")[0] === move || played === move;
    const button = make("button", isPlayed ? "played" : "", move, make("small", "", note), value ? chip(value) : "");
    const words = [value && inWords(value), value?.words, isPlayed && "played in the game"];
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

walkWithArrows(byId("moves"));
