// Drawing the position in hand: the controls, the players, the verdict and the board.

import { byId, capitalised, counted, make, typed, withCode } from "./dom.js";
import { ROOT, size } from "./outline.js";

/** @import { Judgement, Position, Rules, Step, Values } from "./api.js" */

/**
 * All that is known about what is shown.
 * @typedef {object} Scene
 * @property {Rules} rules
 * @property {import("./session.js").Session} session
 * @property {Position} position
 * @property {Values | null} values
 * @property {Map<string, Judgement>} judgements By node, as far as they have arrived.
 * @property {string | null} selected The stone that is about to move.
 * @property {boolean} isThinking
 */

/** @type {(scene: Scene) => boolean} */
export const isProgramsTurn = ({ position, session }) => !position.ending && position.turn === session.program;

/** @type {(scene: Scene) => boolean} Values would give a puzzle away until it has been answered. */
export const isSecret = ({ session }) => session.puzzle !== null && size(session.outline) === 0;

/** @type {(scene: Scene, point: string) => Step | undefined} The step that a click on a point makes at once. */
export const stepTo = ({ position, selected }, point) =>
  position.steps.find((step) => step.from === selected && (step.to ?? step.takes[0]) === point);

/** @param {Scene} scene */
export function drawControls({ session: { tab, program, level, at, tip, begun } }) {
  for (const name of ["explorer", "stats"]) {
    byId(name).hidden = name !== tab;
    byId(`show-${name}`).ariaPressed = String(name === tab);
  }
  for (const side of ["", "white", "black"]) byId(`program-${side || "neither"}`).ariaPressed = String(side === program);
  typed("level", HTMLSelectElement).value = String(level);
  for (const id of ["first", "back"]) byId(id).ariaDisabled = String(at === ROOT && !begun);
  for (const id of ["forward", "last"]) byId(id).ariaDisabled = String(at === tip);
}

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
function invitation(steps) {
  const [places, moves] = [steps.some((step) => step.to && !step.from), steps.some((step) => step.from)];
  if (places) return moves ? "Place a stone, or choose one to move." : "Place a stone.";
  if (moves) return "Choose a stone, and then where it goes.";
  return steps.length > 0 ? "A mill is closed. Take a stone." : "";
}

/** @param {Scene} scene */
export function drawVerdict(scene) {
  const { position: { ending, turn, steps }, values, isThinking } = scene;
  byId("verdict").textContent = ending ?? values?.verdict ?? `${capitalised(turn)} to move`;
  const isBlind = scene.rules.distances_advice && values?.steps[0]?.outcome === "win" && steps.some(({ from }) => from);
  let prompt = invitation(steps);
  if (isSecret(scene)) prompt = `${scene.session.puzzle?.task}`;
  else if (isProgramsTurn(scene)) prompt = isThinking ? "The program is thinking." : "It is the program's turn.";
  else if (isBlind) prompt = "These tables have no distances: every ▲ keeps the win, but following them may go round for ever.";
  byId("prompt").replaceChildren(...withCode(prompt));
  byId("let-move").hidden = !isProgramsTurn(scene) || isThinking;
}

/** @type {(scene: Scene, point: string) => import("./board.js").Look} */
export function lookOf(scene, point) {
  const { position, selected } = scene;
  const { last } = position;
  const stone = /** @type {const} */ (["white", "black"]).find((side) => position[side].points.includes(point));
  const step = stepTo(scene, point);
  const fromHere = position.steps.filter(({ from }) => from === point);
  const shown = step ? [step] : selected ? [] : fromHere;
  const value = scene.values?.steps.find(({ move }) => shown.some((own) => own.move === move));
  const mark = point === selected ? "selected" : step && stone ? "target" : undefined;
  const trace = point === last?.to ? "moved to" : point === last?.from ? "moved from" : last?.takes.includes(point) ? "taken" : undefined;
  return { stone, mark, trace, value, active: (Boolean(step) || fromHere.length > 0) && !isProgramsTurn(scene) };
}
