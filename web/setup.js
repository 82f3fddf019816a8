// Editing a position.

import { byId, typed } from "./dom.js";

/** @import { Rules, Side, View } from "./api.js" */

const SIDES = /** @type {const} */ (["white", "black"]);

/** @type {(side: Side) => HTMLInputElement} */
const hand = (side) => typed(`${side}-hand`, HTMLInputElement);

export class Setup {
  /**
   * @param {Rules} rules
   * @param {import("./board.js").Board} board
   */
  constructor(rules, board) {
    this.rules = rules;
    this.board = board;
    /** @type {Map<string, Side>} */
    this.stones = new Map();
    for (const side of SIDES) hand(side).max = String(rules.stones);
    byId("setup-clear").onclick = () => {
      this.stones.clear();
      for (const side of SIDES) hand(side).value = "0";
      this.draw();
    };
  }

  /** @returns {boolean} */
  get isOpen() {
    return !byId("setup").hidden;
  }

  set isOpen(isOpen) {
    byId("setup").hidden = !isOpen;
    for (const id of ["analysis", "steps"]) byId(id).hidden = isOpen;
  }

  /** @param {View} view The position to start from. */
  open(view) {
    this.stones = new Map(SIDES.flatMap((side) => view[side].points.map((point) => [point, side])));
    for (const side of SIDES) hand(side).value = String(view[side].hand);
    typed("setup-turn", HTMLSelectElement).value = view.turn[0];
    this.isOpen = true;
    this.draw();
  }

  /** @param {string} point */
  cycle(point) {
    const stone = this.stones.get(point);
    if (stone === "black") this.stones.delete(point);
    else this.stones.set(point, stone ? "black" : "white");
    this.draw();
  }

  draw() {
    this.board.draw((point) => ({ stone: this.stones.get(point), active: true }));
  }

  /** @returns {string} */
  fen() {
    const marks = { white: "O", black: "@", empty: "*" };
    const cells = this.rules.points.map((point) => marks[this.stones.get(point) ?? "empty"]).join("");
    const board = [0, 8, 16].map((start) => cells.slice(start, start + 8)).join("/");
    const counts = SIDES.flatMap((side) => [cells.split(marks[side]).length - 1, hand(side).value]);
    return [board, typed("setup-turn", HTMLSelectElement).value, "p", "p", ...counts].join(" ");
  }
}
