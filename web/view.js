// What every mode draws alike: the choice of mode, the players, the words above the board, and the stones.

import { byId, capitalised, counted, make, withCode } from "./dom.js";

/** @import { Judgement, Position, Rules, Step, Values } from "./api.js" */
/** @import { Look } from "./board.js" */

/**
 * All that is known about what is shown.
 * @typedef {object} Scene
 * @property {Rules} rules
 * @property {import("./session.js").Session} session
 * @property {Position} position
 * @property {Values | null} values
 * @property {Map<string, Judgement>} judgements By node, as far as they have arrived.
 * @property {string | null} selected The stone that is about to move.
 * @property {boolean} isHalted Whether the asking has failed, or was stopped.
 */

export const SIDES = /** @type {const} */ (["white", "black"]);

/** @type {(scene: Scene, point: string) => Step | undefined} The step that a click on a point makes at once. */
export const stepTo = ({ position, selected }, point) =>
  position.steps.find((step) => step.from === selected && (step.to ?? step.takes[0]) === point);

/** @type {(scene: Scene, point: string) => Step[]} That step, or else those that the click prepares. */
export function stepsAt(scene, point) {
  const step = stepTo(scene, point);
  return step ? [step] : scene.selected ? [] : scene.position.steps.filter(({ from }) => from === point);
}

/** @type {(position: Position, point: string) => string | null} Why a stone cannot be taken, or cannot move. */
export function refusalAt(position, point) {
  if (position.protected[point]) return `${position.protected[point]}.`;
  const starts = position.steps.flatMap(({ from }) => from ?? []);
  const isBlocked = position[position.turn].points.includes(point) && starts.length > 0 && !starts.includes(point);
  return isBlocked ? `The stone on ${point} has no empty neighbour to go to.` : null;
}

/** On a narrow screen, the panels are far below the board and its words. */
export const revealBoard = () => byId("status").scrollIntoView({ block: "nearest" });

/** The same, but where the board stays in view by itself, nothing moves under the pointer. */
export function keepBoardInView() {
  if (byId("board").getBoundingClientRect().top < 0) revealBoard();
}

/** @param {Scene} scene */
export function drawFrame({ session: { mode, showsStats }, isHalted }) {
  [byId("explorer").hidden, byId("stats").hidden] = [showsStats, !showsStats];
  byId("explorer").dataset.mode = mode.name;
  for (const button of document.querySelectorAll("nav button")) button.ariaPressed = String(button.id === `show-${showsStats ? "stats" : mode.name}`);
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-only]"))) part.hidden = part.dataset.only !== mode.name;
  byId("retry").hidden = !isHalted;
}

/** @type {(heading: string, prompt: string) => void} */
export function drawWords(heading, prompt) {
  // Text that is set again would be read out again.
  if (byId("verdict").textContent !== heading) byId("verdict").textContent = heading;
  if (byId("prompt").textContent !== prompt) byId("prompt").replaceChildren(...withCode(prompt));
}

/** @type {(position: Position, names?: Record<string, string>) => void} */
export function drawPlayers(position, names) {
  for (const side of SIDES) {
    const { hand } = position[side];
    const toMove = position.turn === side && !position.ending;
    const stones = Array.from({ length: hand }, () => make("span", `stone ${side}`));
    byId(`${side}-player`).classList.toggle("to-move", toMove);
    byId(`${side}-player`).replaceChildren(
      make("strong", "", names ? `${names[side]}, ${capitalised(side)}` : capitalised(side)),
      make("em", "", toMove && !names ? " to move" : ""),
      make("div", "hand", make("span", "pile", ...stones), make("span", "", `${hand} in hand`)),
    );
  }
}

/** @type {(position: Position) => string} */
export const counterOf = ({ counter, limit }) => (limit ? `${counter} of ${counted(limit, "ply", "plies")} without a capture` : "");

/** @type {(scene: Scene) => string} What the side to move can do. */
export function invitation({ position: { steps }, selected }) {
  const [places, moves] = [steps.some((step) => step.to && !step.from), steps.some((step) => step.from)];
  if (selected) return "Now choose where it goes.";
  if (places) return moves ? "Place a stone, or choose one to move." : "Place a stone on an empty point.";
  if (moves) return "Choose a stone, and then where it goes.";
  return steps.length > 0 ? "A mill is closed. Take a stone of the other side." : "";
}

/** @type {(scene: Scene, point: string, isOpen: boolean) => Look} A point without its value. `isOpen` says whether the user may move. */
export function lookOf(scene, point, isOpen) {
  const { position, selected } = scene;
  const { last } = position;
  const stone = SIDES.find((side) => position[side].points.includes(point));
  const [isStep, canMove] = [Boolean(stepTo(scene, point)), position.steps.some(({ from }) => from === point)];
  const offer = isStep ? (stone ? "target" : "open") : canMove && !selected ? "movable" : undefined;
  const trace = point === last?.to ? "moved to" : point === last?.from ? "moved from" : last?.takes.includes(point) ? "taken" : undefined;
  return { stone, trace, mark: point === selected ? "selected" : isOpen ? offer : undefined, active: isOpen && (isStep || canMove) };
}
